import type { Comparison } from '../page.ts'
import { countWords, wordsOf } from '../spacing.ts'
import { matchWords } from './match-words.ts'
import { spareEnds } from './spare-ends.ts'

const MAX_WORDS = 200
const MAX_WORD_LENGTH = 100

/** The difference score of two texts, with the first of the words that each has alone. */
export function differenceOf(
  beforeText: string,
  afterText: string,
): Pick<Comparison, 'difference' | 'removed' | 'added'> {
  const { start, end } = spareEnds(beforeText, afterText)
  const before = wordsOf(beforeText.slice(start, beforeText.length - end))
  const after = wordsOf(afterText.slice(start, afterText.length - end))
  const shared = countWords(afterText.slice(0, start)) + countWords(afterText.slice(afterText.length - end))
  const matching = matchWords(before, after)
  const unmatched = (words: string[], matched: Uint8Array): string[] =>
    words
      .filter((_, index) => !matched[index])
      .slice(0, MAX_WORDS)
      .map((word) =>
        word.length > MAX_WORD_LENGTH
          ? `${[...word.slice(0, MAX_WORD_LENGTH + 1)].slice(0, -1).join('')}…`
          : word,
      )
  const total = before.length + after.length + 2 * shared
  return {
    difference: total === 0 ? 0 : Number((1 - (2 * (matching.matched + shared)) / total).toPrecision(4)),
    removed: unmatched(before, matching.before),
    added: unmatched(after, matching.after),
  }
}
