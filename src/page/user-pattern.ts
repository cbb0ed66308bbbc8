import { withinTime } from './time-limit.ts'

const SECONDS = 1

/** Whether a user's regex matches anywhere. Throws LimitError when it takes too long. */
export function matchPattern(regex: RegExp, text: string): boolean {
  return withinTime(`the pattern ${regex}`, SECONDS, () => text.search(regex) >= 0)
}

/** Replaces every match of a user's regex with literal text. Throws LimitError when it takes too long. */
export function replacePattern(regex: RegExp, text: string, replacement: string): string {
  const everywhere = regex.global ? regex : new RegExp(regex, `${regex.flags}g`)
  return withinTime(`the pattern ${regex}`, SECONDS, () => text.replace(everywhere, () => replacement))
}
