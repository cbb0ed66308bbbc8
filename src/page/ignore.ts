import { parsePattern } from '../watchlist/pattern.ts'
import type { Reading } from '../watchlist/site.ts'
import { tidyLines } from './spacing.ts'
import { replacePattern } from './user-pattern.ts'

/** A match is cut out rather than replaced, so that its coming and going is quiet too. */
export function withoutIgnored(content: string, { ignore }: Reading): string {
  if (ignore.length === 0) return content
  let rest = content
  for (const entry of ignore) {
    const pattern =
      parsePattern(entry) ?? new RegExp(entry.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '\\s+'), 'i')
    rest = replacePattern(pattern.multiline ? pattern : new RegExp(pattern, `${pattern.flags}m`), rest, '')
  }
  return tidyLines(rest)
}
