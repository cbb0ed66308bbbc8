import type { Reading } from '../../watchlist/site.ts'
import { labelOf } from '../html/facts.ts'
import { type Branch, descendants } from '../html/tree.ts'
import type { View } from '../page.ts'
import { linesOf, wordsOf } from '../spacing.ts'
import { onlyItemsMoved, onlyLinesMoved, valuesSwapped } from './order.ts'

export type Trees = { before: Branch; after: Branch }

/** What became of the text, for two views that differ. `trees` are given for HTML. */
export function kindOfTextChange(
  before: View,
  after: View,
  trees: Trees | undefined,
  reading: Reading,
): 'markup' | 'order' | 'removal' | 'text' {
  const isJson = after.whole?.kind === 'json'
  if (isJson ? before.text === after.text : unspaced(before.text) === unspaced(after.text)) return 'markup'
  if (!reading.ordered && isReordered(before, after, trees)) return 'order'
  return reading.additionsOnly && addsNothing(before.text, after.text) ? 'removal' : 'text'
}

/** The items of a feed's text that are still there, or that a new version has replaced. */
export function withoutDroppedItems(before: string, after: string): string {
  const headOf = (line: string): string => line.split(' | ', 2).join()
  const remaining = new Set(linesOf(after).map(headOf))
  return linesOf(before)
    .filter((line) => remaining.has(headOf(line)))
    .join('\n')
}

/** Minifiers and new layouts move white space about. Between digits it separates two numbers. */
function unspaced(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/(?<!\d) | (?!\d)/g, '')
}

function isReordered(before: View, after: View, trees: Trees | undefined): boolean {
  const kind = after.whole?.kind
  const inAnyOrder = (text: string): string => (text.match(/[^\s,;|·•]+/g) ?? []).sort().join(' ')
  if (inAnyOrder(before.text) !== inAnyOrder(after.text)) return false
  if (kind === 'feed') return linesOf(before.text).sort().join() === linesOf(after.text).sort().join()
  if (kind === 'text')
    return onlyLinesMoved(before.text, after.text) && !valuesSwapped(before.text, after.text)
  if (!trees || !onlyItemsMoved(trees.before, trees.after)) return false
  return !valuesSwapped(before.text, after.text) || movedLinesAreListed(before.text, after.text, trees.after)
}

/** A line that is a whole list item or link stands by itself, so it is nobody's value. */
function movedLinesAreListed(before: string, after: string, root: Branch): boolean {
  const earlier = linesOf(before)
  const listed = new Set(
    descendants(root, ({ name }) => /^(?:li|a|option|article|tr)$/.test(name)).map(labelOf),
  )
  return linesOf(after).every((line, index) => line === earlier[index] || listed.has(line))
}

/** Whether the later words can all be found, in order, among the earlier ones. */
function addsNothing(before: string, after: string): boolean {
  const bare = (text: string): string[] => wordsOf(text.replace(/[,;.](?!\S)/g, ''))
  const wanted = bare(after)
  let found = 0
  for (const word of bare(before)) if (word === wanted[found]) found++
  return found === wanted.length
}
