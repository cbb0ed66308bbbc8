import { appendUnder } from './append.ts'
import { loneSite } from './lone-site.ts'
import { knownName, unknownName } from './nearest.ts'
import type { Position, Site } from './site.ts'
import { refang } from './site-url.ts'
import { UserError } from './user-error.ts'
import { isMapping, parseYamlFile } from './yaml-file.ts'

export type WrittenSettings = { categories?: string[] } & Record<string, unknown>

/** A site on its way into the watchlist. `settings` are as they will be written, every scalar a string. */
export type Newcomer = { typed: string; line?: number; settings: WrittenSettings }

export type Admission = {
  /** The watchlist's new text. */
  text: string
  added: string[]
  newCategories: string[]
  /** `first` is absent when the site came twice among the newcomers. */
  repeated: { newcomer: Newcomer; url: string; first?: Position }[]
  refused: { newcomer: Newcomer; reason: string }[]
}

/** Appends those that are sound and not listed yet. `category` goes on each, and must be defined. */
export function admit(
  watchlist: { name: string; text: string; listed: Site[] },
  newcomers: Newcomer[],
  category?: string,
): Admission {
  const categories = categoriesIn(watchlist.name, watchlist.text)
  const common = category === undefined ? [] : [definedCategory(category, categories)]
  const admission: Admission = {
    text: watchlist.text,
    added: [],
    newCategories: [],
    repeated: [],
    refused: [],
  }
  const seen = new Map<string, Position | undefined>(
    watchlist.listed.map((site) => [site.url, site.position]),
  )
  const spell = (typed: string): string => {
    const known = knownName(typed, categories) ?? knownName(typed, admission.newCategories)
    if (known === undefined) admission.newCategories.push(typed)
    return known ?? typed
  }
  const entries: unknown[] = []
  for (const newcomer of newcomers) {
    const url = identify(newcomer)
    if (url instanceof UserError)
      admission.refused.push({ newcomer, reason: url.message.replaceAll('\n', '; ') })
    else if (seen.has(url)) admission.repeated.push({ newcomer, url, first: seen.get(url) })
    else {
      seen.set(url, undefined)
      admission.added.push(url)
      entries.push(
        entryOf(newcomer, [...new Set([...common, ...(newcomer.settings.categories ?? []).map(spell)])]),
      )
    }
  }
  if (admission.newCategories.length > 0) {
    const defined = Object.fromEntries(admission.newCategories.map((name) => [name, {}]))
    admission.text = appendUnder(watchlist.name, admission.text, 'categories', defined)
  }
  if (entries.length > 0) admission.text = appendUnder(watchlist.name, admission.text, 'sites', entries)
  return admission
}

function identify({ typed, settings }: Newcomer): string | UserError {
  try {
    return loneSite(typed, settings).url
  } catch (error) {
    if (error instanceof UserError) return error
    throw error
  }
}

function entryOf({ typed, settings }: Newcomer, categories: string[]): unknown {
  const url = refang(typed)
  const { categories: _, ...rest } = settings
  const entry = { url, ...(categories.length > 0 && { categories }), ...rest }
  return Object.keys(entry).length === 1 ? url : entry
}

function categoriesIn(name: string, text: string): string[] {
  const file = parseYamlFile(name, text)
  return 'value' in file && isMapping(file.value) ? Object.keys(file.value.categories ?? {}) : []
}

function definedCategory(typed: string, categories: string[]): string {
  const name = knownName(typed, categories)
  if (name !== undefined) return name
  const advice = 'A new category must first be added under "categories:".'
  throw new UserError(`--category: ${unknownName('category', typed, categories)}\n${advice}`)
}
