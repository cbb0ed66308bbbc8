import { parsePattern } from '../watchlist/pattern.ts'
import type { Reading } from '../watchlist/site.ts'
import { textOf } from './html/layout.ts'
import { parseHtml } from './html/parse.ts'
import type { Mask, StoredPage, View } from './page.ts'
import type { Narrowing, Part } from './select/narrowing.ts'
import { tidyLines } from './spacing.ts'
import { replacePattern } from './user-pattern.ts'

export { withoutTags } from './html/without-tags.ts'

/** The part of a page that is compared. Throws LimitError when a selector or pattern takes too long. */
export async function viewOf(page: StoredPage, reading: Reading, masks: Mask[]): Promise<View> {
  const { select, remove, ignore } = reading
  const parts = await narrow(page, { select, remove, masks })
  const joined = (side: keyof Part): string =>
    (parts ?? [])
      .map((part) => part[side])
      .filter(Boolean)
      .join('\n')
  return {
    markup: withoutIgnored(joined('markup'), ignore),
    text: withoutIgnored(joined('text'), ignore),
    selectorMissing: !parts,
    whole: { kind: page.kind, markup: page.markup },
  }
}

/** Every match of a CSS selector, an `xpath:` expression or a JSONPath. */
export async function pick(page: StoredPage, selector: string): Promise<Part[]> {
  if (page.kind === 'json') return (await import('./select/narrow-json.ts')).pickJson(page, selector)
  return hasTree(page) ? (await import('./select/narrow-markup.ts')).pickMarkup(page, selector) : []
}

/** The visible text of some HTML, a block per line, with nothing masked. */
export function textOfMarkup(html: string): string {
  return textOf(parseHtml(html))
}

async function narrow(page: StoredPage, narrowing: Narrowing): Promise<Part[] | undefined> {
  const { select, remove, masks } = narrowing
  if (select === undefined && remove.length + masks.length === 0) return [page]
  if (page.kind === 'json') return (await import('./select/narrow-json.ts')).narrowJson(page, narrowing)
  if (hasTree(page)) return (await import('./select/narrow-markup.ts')).narrowMarkup(page, narrowing)
  return select === undefined ? [page] : undefined
}

function hasTree({ kind }: StoredPage): boolean {
  return kind === 'html' || kind === 'xml' || kind === 'feed'
}

/** A match is cut out rather than replaced, so that its coming and going is quiet too. */
function withoutIgnored(content: string, ignore: string[]): string {
  if (ignore.length === 0) return content
  let rest = content
  for (const entry of ignore) {
    const pattern =
      parsePattern(entry) ?? new RegExp(entry.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '\\s+'), 'i')
    rest = replacePattern(pattern.multiline ? pattern : new RegExp(pattern, `${pattern.flags}m`), rest, '')
  }
  return tidyLines(rest)
}
