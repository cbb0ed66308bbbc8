import type { Mask, Page, View } from '../page/page.ts'
import { pick, textOfMarkup, viewOf, withoutTags } from '../page/view.ts'
import type { Condition, Site } from '../watchlist/site.ts'
import type { Before } from './before.ts'
import { readShownNumber } from './read-number.ts'
import { withoutIgnored } from './searched-text.ts'
import type { Features } from './snapshot.ts'

export type Value = Omit<View, 'selectorMissing'>

/**
 * A piece of the page that a setting singles out. `now` is absent when it is not found, and `earlier` when
 * the stored page cannot show it, as after an edit. `earlier` is the last good value while it is missing.
 */
export type Part = { name: string; now?: Value; earlier?: Value }

export type Parts = { selection?: Part; number?: Part; conditions: Map<Condition, Part> }

type Reader = (page: Page) => Promise<Value | undefined>

/** A former price is struck out, and WooCommerce repeats it for screen readers. */
const STRUCK_OUT = 'del, s, strike, [style*="line-through"], .line-through, del + .screen-reader-text'

export async function readParts(site: Site, page: Page, masks: Mask[], before?: Before): Promise<Parts> {
  const read = async (name: string, reader: Reader, needsSource = false): Promise<Part> => {
    const lastGood = before?.features.missing?.[name]
    const earlierPage = needsSource && before?.stored.page?.source === undefined ? undefined : before?.page
    const earlier = lastGood
      ? { text: lastGood.text.join('\n'), markup: lastGood.markup.join('\n') }
      : earlierPage && (await reader(earlierPage))
    return { name, now: await reader(page), earlier }
  }
  const { select } = site.reading
  const parts: Parts = { conditions: new Map() }
  if (select) parts.selection = await read(`select: ${select}`, (from) => selectionOf(from, site, masks))
  if (site.judging.number) {
    const name = `number in ${site.judging.number.select ?? select ?? 'the page'}`
    parts.number = await read(name, (from) => numberOf(from, site))
  }
  for (const condition of site.judging.conditions) {
    if (condition.type === 'keywords' || (condition.type === 'page' && condition.view === 'text')) continue
    const needsSource = condition.type === 'page' || condition.select === undefined
    const reader: Reader = (from) => conditionValue(from, condition, site)
    parts.conditions.set(condition, await read(nameOf(condition), reader, needsSource))
  }
  return parts
}

export function listParts({ selection, number, conditions }: Parts): Part[] {
  return [selection, number, ...conditions.values()].filter((part) => part !== undefined)
}

/** One that never matched counts as empty, so that its first value is a change. */
export function lastGoodValues(missing: Part[]): Features['missing'] {
  if (missing.length === 0) return undefined
  const lines = (text?: string): string[] => (text ? text.split('\n') : [])
  return Object.fromEntries(
    missing.map(({ name, earlier }) => [
      name,
      { text: lines(earlier?.text), markup: lines(earlier?.markup) },
    ]),
  )
}

export function nameOf(condition: Condition): string {
  const view = condition.view === 'source' ? ' in the source' : ''
  if (condition.type === 'page') return `page${view}`
  if (condition.type === 'fragment') {
    const { select, from, to } = condition
    const bounds = [from !== undefined && `from "${from}"`, to !== undefined && `to "${to}"`].filter(Boolean)
    return `fragment ${select ?? bounds.join(' ')}${view}`
  }
  const terms = condition.terms.map(({ phrase, wanted }) => `${wanted ? '+' : '-'}"${phrase}"`)
  const within = condition.within === 'fragments' ? ' within fragments' : ''
  return `keywords ${terms.join(condition.match === 'all' ? ' and ' : ' or ')}${within}${view}`
}

/** Markup as a condition's `view`, `ignoreTags` and `trim` would have it. */
export function shownAs(markup: string, { view, ignoreTags, trim }: Condition, site: Site): Promise<string> {
  const source = ignoreTags.length > 0 ? withoutTags(markup, ignoreTags) : markup
  return tidied(view === 'text' ? textOfMarkup(markup) : source, trim, site)
}

async function tidied(text: string, trim: boolean, site: Site): Promise<string> {
  const kept = await withoutIgnored(text, site)
  return trim ? kept.replace(/\s+/g, ' ').trim() : kept
}

async function selectionOf(page: Page, site: Site, masks: Mask[]): Promise<Value | undefined> {
  const { selectorMissing, ...value } = await viewOf(page, site.reading, masks)
  return selectorMissing ? undefined : value
}

async function numberOf(page: Page, site: Site): Promise<Value | undefined> {
  const { select = site.reading.select, decimal } = site.judging.number ?? {}
  const readWithout = async (remove: string[]): Promise<number | undefined> => {
    const { text, markup, selectorMissing } = await viewOf(page, { ...site.reading, select, remove }, [])
    return selectorMissing ? undefined : readShownNumber(text, markup, decimal)
  }
  const { remove } = site.reading
  const standing = page.kind === 'html' ? await readWithout([...remove, STRUCK_OUT]) : undefined
  const value = standing ?? (await readWithout(remove))
  return value === undefined ? undefined : { text: String(value), markup: '' }
}

async function conditionValue(page: Page, condition: Condition, site: Site): Promise<Value | undefined> {
  if (condition.type !== 'fragment') return { text: await shownAs(page.served, condition, site), markup: '' }
  const pieces = condition.select
    ? await pick(page, condition.select)
    : between(page.served, condition).map((markup) => ({ markup, text: undefined }))
  if (pieces.length === 0) return undefined
  const texts = pieces.map(({ markup, text }) =>
    condition.view === 'text' && text !== undefined
      ? tidied(text, condition.trim, site)
      : shownAs(markup, condition, site),
  )
  return {
    text: (await Promise.all(texts)).join('\n'),
    markup: pieces.map(({ markup }) => markup).join('\n'),
  }
}

/** Every stretch between the bounds. A bound that is left out stands for that end of the page. */
function between(source: string, { from, to }: { from?: string; to?: string }): string[] {
  const found: string[] = []
  for (let start = source.indexOf(from ?? ''); start !== -1; ) {
    const inside = start + (from?.length ?? 0)
    const end = to ? source.indexOf(to, inside) : source.length
    if (end === -1) break
    found.push(source.slice(inside, end))
    start = from ? source.indexOf(from, end) : -1
  }
  return found
}
