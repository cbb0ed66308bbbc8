import type { Reading } from '../watchlist/site.ts'
import { textOf } from './html/layout.ts'
import { parseHtml } from './html/parse.ts'
import { withoutIgnored } from './ignore.ts'
import type { Mask, StoredPage, View } from './page.ts'
import { pickLine, withoutMaskedLines } from './select/narrow-text.ts'
import type { Excerpt, Narrowing } from './select/narrowing.ts'

/** The part of a page that is compared. Throws LimitError when a selector or pattern takes too long. */
export async function viewOf(page: StoredPage, reading: Reading, masks: Mask[]): Promise<View> {
  const { select, remove } = reading
  const parts = await narrow(page, { select, remove, masks })
  const joined = (side: keyof Excerpt): string =>
    (parts ?? [])
      .map((part) => part[side])
      .filter(Boolean)
      .join('\n')
  return {
    markup: withoutIgnored(joined('markup'), reading),
    text: withoutIgnored(joined('text'), reading),
    selectorMissing: !parts,
    whole: { kind: page.kind, markup: page.markup },
  }
}

/** Every match of a CSS selector, an `xpath:` expression, a JSONPath or a mask's region. */
export async function pick(page: StoredPage, selector: string): Promise<Excerpt[]> {
  if (page.kind === 'json') return (await import('./select/narrow-json.ts')).pickJson(page, selector)
  if (page.kind === 'text') return pickLine(page, selector)
  return hasTree(page) ? (await import('./select/narrow-markup.ts')).pickMarkup(page, selector) : []
}

/** The visible text of some HTML, a block per line, with nothing masked. */
export function textOfMarkup(html: string): string {
  return textOf(parseHtml(html))
}

async function narrow(page: StoredPage, narrowing: Narrowing): Promise<Excerpt[] | undefined> {
  const { select, remove, masks } = narrowing
  if (select === undefined && remove.length + masks.length === 0) return [page]
  if (page.kind === 'json') return (await import('./select/narrow-json.ts')).narrowJson(page, narrowing)
  if (hasTree(page)) return (await import('./select/narrow-markup.ts')).narrowMarkup(page, narrowing)
  if (select !== undefined) return undefined
  return [page.kind === 'text' ? withoutMaskedLines(page, masks) : page]
}

function hasTree({ kind }: StoredPage): boolean {
  return kind === 'html' || kind === 'xml' || kind === 'feed'
}
