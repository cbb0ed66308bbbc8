import type { Noise, Reason } from './noise.ts'

/** A form of noise in visible text. */
export type Phrase = {
  reason: Reason
  placeholder: string
  /** A quick test that every match passes. Most lines fail it, and so skip the full pattern. */
  cue: RegExp
  pattern: RegExp
  applies?: (match: RegExpExecArray, noise: Noise) => boolean
}

/** A global pattern, in any case, for any of the forms standing as whole words. */
export function wholeWords(...forms: string[]): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\d])(?:${forms.join('|')})(?![\p{L}\d])`, 'giu')
}
