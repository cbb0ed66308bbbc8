import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { MARKUP_FILES } from '../../src/archive/layout.ts'
import { replayCommand } from '../../src/commands/replay.ts'
import { LISTING, marchStory, NEWS, reportOn, SHOP, WALL } from '../support/dashboard-story.ts'
import { march, pageWith, storedHistory } from '../support/stored-history.ts'

test('the report tells the story: shortlist, states, takedowns, blind spots and noise', async () => {
  const { data, named, read } = await reportOn(await marchStory())
  expect(named(data.shortlist).map(({ site, findings }) => [site, findings[0].rule])).toEqual([
    [SHOP, 'keyword-appeared'],
    [NEWS, 'content'],
  ])
  expect(data.counts).toMatchObject({ live: 3, unreachable: 1, unvisited: 1 })
  expect(data.chart).toHaveLength(20)
  expect(data.chart[5].counts).toMatchObject({ live: 1, gone: 1, unresolved: 1 })
  expect(named(data.takedowns)).toEqual([
    {
      site: LISTING,
      status: 'relapsed',
      requested: '2026-03-03',
      removalMs: 60 * 3_600_000,
      relapses: [march(9)],
    },
  ])
  expect(named(data.unseen)).toEqual([{ site: WALL, since: march(12) }])
  expect(named(data.noisy)).toEqual([
    { site: NEWS, alerts: 3, quietens: 3, setting: expect.stringMatching(/^remove: .*weather/) },
  ])
  expect(parse(read('sites.csv'), { bom: true, columns: true })[0]).toEqual({
    URL: SHOP,
    title: 'Oak and Elm',
    state: 'live',
    categories: 'acme',
    note: 'case 114',
    'last change': march(20),
    'last finding': expect.stringContaining('outlet'),
  })
})

test('the setting offered for a noisy site does quieten it', async () => {
  const history = await marchStory()
  const [{ setting }] = (await reportOn(history)).data.noisy
  history.list(`sites:\n  - url: ${NEWS}\n    ${setting}\n`)
  const { alerts } = (await history.run(replayCommand, { json: true })).json()
  expect(alerts.map(({ would }) => would)).toEqual([[], [], []])
})

test("one client's report holds nothing of another's, even in a folder that was used before", async () => {
  const history = await marchStory()
  const { out } = await reportOn(history)
  writeFileSync(join(out, 'screenshots/logo.jpg'), 'not ours')
  expect(readdirSync(join(out, 'screenshots'))).toHaveLength(3)
  const { read, data } = await reportOn(history, { out, only: 'reading', since: '2026-03-19' })
  expect(read('index.html') + read('sites.csv')).not.toMatch(/acme|market/)
  expect(readdirSync(join(out, 'screenshots'))).toEqual(['logo.jpg'])
  expect(data.sites.map(({ events }) => events.map(({ at }) => at))).toEqual([[march(20), march(19)], []])
  expect(data.sites[1].spans).toEqual([[march(12), 'unreachable']])
})

test('an --out that is a file is refused', async () => {
  const history = storedHistory(`sites: [${SHOP}]\n`)
  await expect(reportOn(history, { out: 'watchlist.yml' })).rejects.toThrow(/--out must name a folder/)
})

test('a site with huge pages gets its latest diffs only, and its neighbour all of its own', async () => {
  const history = storedHistory(`sites: [${SHOP}, ${NEWS}]\n`)
  const padding = { [MARKUP_FILES.html]: '<hr>\n'.repeat(2_600_000) }
  for (const [day, wood] of ['Oak', 'Elm', 'Ash', 'Yew'].entries()) {
    const page = pageWith(`<p>${wood} tables are in stock.</p>`)
    await history.see(SHOP, march(day + 1), page, padding)
    await history.see(NEWS, march(day + 1), page)
  }
  const { sites } = (await reportOn(history)).data
  const shown = ({ diff, diffLeftOut }) => (diffLeftOut ? 'left out' : diff && 'diff')
  expect(sites.map(({ events }) => events.slice(0, 3).map(shown))).toEqual([
    ['diff', 'diff', 'left out'],
    ['diff', 'diff', 'diff'],
  ])
})
