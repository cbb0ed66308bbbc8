import type { Comparison } from '../page.ts'
import { wordsOf } from '../spacing.ts'
import { matchWords } from './match-words.ts'

const MAX_WORDS = 200
const MAX_WORD_LENGTH = 100

/** The difference score of two texts, with the first of the words that each has alone. */
export function differenceOf(
  beforeText: string,
  afterText: string,
): Pick<Comparison, 'difference' | 'removed' | 'added'> {
  const before = wordsOf(beforeText)
  const after = wordsOf(afterText)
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
  const total = before.length + after.length
  return {
    difference: total === 0 ? 0 : Number((1 - (2 * matching.matched) / total).toPrecision(4)),
    removed: unmatched(before, matching.before),
    added: unmatched(after, matching.after),
  }
}
