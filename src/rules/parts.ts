import type { Mask, Page, View } from '../page/page.ts'
import { viewOf } from '../page/view.ts'
import type { Condition, Site } from '../watchlist/site.ts'
import type { Before } from './before.ts'
import { conditionValue, nameOf } from './condition-values.ts'
import { numberOf } from './read-number.ts'
import type { Features } from './snapshot.ts'

export type Value = Omit<View, 'selectorMissing'>

/**
 * A piece of the page that a setting singles out. `now` is absent when it is not found, and `earlier` when
 * the stored page cannot show it, as after an edit. `earlier` is the last good value while it is missing.
 */
export type Part = { name: string; now?: Value; earlier?: Value }

export type Parts = { selection?: Part; number?: Part; conditions: Map<Condition, Part> }

type Reader = (page: Page) => Promise<Value | undefined>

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

async function selectionOf(page: Page, site: Site, masks: Mask[]): Promise<Value | undefined> {
  const { selectorMissing, ...value } = await viewOf(page, site.reading, masks)
  return selectorMissing ? undefined : value
}
