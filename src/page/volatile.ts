import { changedRegions, MAX_REGIONS } from './change/regions.ts'
import { parseHtml } from './html/parse.ts'
import { mayMask } from './maskable.ts'
import type { StoredPage } from './page.ts'
import type { Part } from './select/narrowing.ts'
import { wordsOf } from './spacing.ts'
import { pick } from './view.ts'

const PRICE = /\p{Sc} ?\d[\d.,]{0,12}|\d[\d.,]{0,12} ?(?:\p{Sc}|(?:USD|EUR|GBP|CHF|kr|zł)(?!\p{L}))/gu

/** Selectors of the small regions that differ in the stored page and both looks, and are safe to mask. */
export async function findVolatileRegions(
  stored: StoredPage,
  first: StoredPage,
  second: StoredPage,
): Promise<string[]> {
  if (stored.kind !== first.kind || first.kind !== second.kind || first.markup === second.markup) return []
  const regions: string[] = []
  for (const region of await regionsBetween(first, second)) {
    const matches = await Promise.all([stored, first, second].map((page) => pick(page, region)))
    if (matches.some((parts) => parts.length !== 1)) continue
    const parts = matches.flat() as [Part, Part, Part]
    const isWholePage = first.kind === 'html' && parts[1].text === first.text
    if (!isWholePage && isVolatile(...parts)) regions.push(region)
  }
  return regions
}

async function regionsBetween(first: StoredPage, second: StoredPage): Promise<string[]> {
  if (first.kind === 'html') {
    return changedRegions(parseHtml(first.markup), parseHtml(second.markup)).map(({ selector }) => selector)
  }
  if (first.kind !== 'json') return []
  const paths = (await import('./change/json-paths.ts')).changedPaths(first.markup, second.markup)
  return paths.length > MAX_REGIONS ? [] : paths
}

function isVolatile(stored: Part, first: Part, second: Part): boolean {
  const parts = [stored, first, second]
  const side = first.text === second.text ? 'markup' : 'text'
  if (new Set(parts.map((part) => part[side])).size < 3) return false
  return (
    parts.every(({ markup }) => mayMask(markup)) && !holdsLastingChange(stored.text, first.text, second.text)
  )
}

/** A mask would hide for good what both looks agree on: a price, or new words beside the noise. */
function holdsLastingChange(stored: string, first: string, second: string): boolean {
  const prices = new Set(second.match(PRICE))
  if (first.match(PRICE)?.some((price) => prices.has(price))) return true
  const words = wordsOf(first)
  const again = new Set(wordsOf(second))
  const shared = words.filter((word) => again.has(word))
  const known = new Set(wordsOf(stored))
  return shared.length * 2 >= words.length && shared.some((word) => !known.has(word))
}
