import { isDeepStrictEqual } from 'node:util'
import { withoutIgnored } from '../page/ignore.ts'
import { finderIn, withoutOwnHost } from '../page/keywords.ts'
import type { Page } from '../page/page.ts'
import { remembering } from '../page/remember.ts'
import type { Site } from '../watchlist/site.ts'
import { unmaskedText } from './searched-text.ts'

type Search = { text: string; url: string; sought: string[]; terms: string[] }

const search = remembering(({ text, url, sought, terms }: Search) => {
  const find = finderIn(withoutOwnHost(text, url))
  return Object.fromEntries(
    sought.map((keyword) => [keyword, find(keyword, { inWords: terms.includes(keyword) })]),
  )
}, isDeepStrictEqual)

export function brandTerms(site: Site): string[] {
  return site.judging.brands.flatMap(({ terms }) => terms)
}

/** Whether each keyword and brand term is on the page. With no page, none is. */
export async function presenceOn(page: Page | undefined, site: Site): Promise<Record<string, boolean>> {
  const terms = brandTerms(site)
  const sought = [...new Set([...site.judging.keywords, ...terms])].sort()
  if (!page || sought.length === 0) return Object.fromEntries(sought.map((keyword) => [keyword, false]))
  const source = site.judging.keywordsIn === 'source' ? withoutIgnored(page.served, site.reading) : ''
  return search({ text: `${await unmaskedText(page, site)}\n${source}`, url: site.url, sought, terms })
}
