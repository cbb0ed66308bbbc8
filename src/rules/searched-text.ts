import { factsOf } from '../page/html/facts.ts'
import { parseHtml } from '../page/html/parse.ts'
import { withoutIgnored } from '../page/ignore.ts'
import type { Page } from '../page/page.ts'
import { viewOf } from '../page/view.ts'
import type { Site } from '../watchlist/site.ts'

/** Where keywords are sought: the whole page less `remove` and `ignore`. No mask and no `select` narrows it. */
export async function unmaskedText(page: Page, site: Site): Promise<string> {
  const { text, mentions } = await lessRemoved(page, site)
  return withoutIgnored([page.title, text, ...mentions].join('\n'), site.reading)
}

async function lessRemoved(page: Page, { reading }: Site): Promise<{ text: string; mentions: string[] }> {
  if (reading.remove.length === 0) return { text: page.fullText, mentions: page.mentions }
  const removing = { ...reading, select: undefined, ignore: [] }
  if (page.kind !== 'html') return { text: (await viewOf(page, removing, [])).text, mentions: page.mentions }
  // The normalised page has lost the text of its adverts, so the page is taken as it was served.
  const { text, markup } = await viewOf({ ...page, markup: page.served }, removing, [])
  return { text, mentions: factsOf(parseHtml(markup)).mentions }
}
