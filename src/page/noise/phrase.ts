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

/** Latin and Cyrillic. With `\p{L}` instead, the patterns are far slower to compile. */
export const LETTERS = 'a-zß-öø-žșțа-џ'

/** A global pattern, in any case, for any of the forms standing as whole words. */
export function wholeWords(...forms: string[]): RegExp {
  return new RegExp(`(?<![${LETTERS}0-9])(?:${forms.join('|')})(?![${LETTERS}0-9])`, 'gi')
}
