import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { reportCommand } from '../../src/commands/report.ts'
import { tempFolder } from './repository.ts'
import { march, pageWith, storedHistory } from './stored-history.ts'

export const SHOP = 'https://acme-outlet.example/'
export const NEWS = 'https://news.example/'
export const WALL = 'https://wall.example/'
export const LISTING = 'https://market.example/17'

/** The least GIF. Browsers go by a picture's content, not its name. */
const picture = (mark) =>
  Buffer.concat([
    Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64'),
    Buffer.from(mark),
  ])

export const STORY_WATCHLIST = `
defaults: { keywords: [outlet] }
categories: { acme: {}, reading: {} }
sites:
  - { url: "${SHOP}", categories: [acme], note: case 114 }
  - { url: "${NEWS}", categories: [reading] }
  - { url: "${WALL}", categories: [reading] }
  - { url: "${LISTING}", categories: [acme], takedown: 2026-03-03 }
  - https://new.example/
`

/** Up to 20 March: a shop is armed, a news page is noisy, one site stops answering, and a takedown relapses. */
export async function marchStory() {
  const history = storedHistory(STORY_WATCHLIST)
  const timelines = {
    [NEWS]: Object.fromEntries(
      ['Rain', 'Snow', 'Hail', 'Fog'].map((sky, index) => [
        17 + index,
        pageWith(`<p id="weather">${sky} today</p>`),
      ]),
    ),
    [WALL]: {
      1: pageWith(''),
      10: { failure: 'timeout' },
      11: { failure: 'timeout' },
      12: { failure: 'timeout' },
    },
    [LISTING]: { 3: pageWith(''), 5: { status: 404 }, 6: { status: 404 }, 9: pageWith('') },
  }
  for (const [url, timeline] of Object.entries(timelines)) {
    for (const [day, served] of Object.entries(timeline)) await history.see(url, march(day), served)
  }
  await history.see(SHOP, march(1), { failure: 'nxdomain' })
  await history.see(SHOP, march(8), pageWith('<p>Boots at shop prices</p>'), {
    'screenshot.jpg': picture('a'),
  })
  await history.see(SHOP, march(20), pageWith('<p>Boots at outlet prices</p>'), {
    'screenshot.jpg': picture('b'),
  })
  return history
}

export async function reportOn(history, options = {}) {
  const out = options.out ?? tempFolder()
  await history.run(reportCommand, { ...options, out }, { now: '2026-03-20T18:00:00Z' })
  const read = (name) => readFileSync(join(out, name), 'utf8')
  const data = JSON.parse(/id="report">(.*)<\/script>/.exec(read('index.html'))[1])
  const named = (entries) => entries.map((entry) => ({ ...entry, site: data.sites[entry.site].url }))
  return { out, read, data, named }
}
