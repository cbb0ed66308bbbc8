import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { loneSite } from '../../src/watchlist/lone-site.ts'
import { testVisitor } from '../support/visiting.ts'
import { startWebServer } from '../support/web-server.ts'

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }))
afterEach(() => vi.useRealTimers())

/** Each site's work takes one second. Gives "name@second" for each start. */
async function timeline(names, settings, { signal, onStart } = {}) {
  const starts = []
  const origin = performance.now()
  const sites = names.map((name) => loneSite(`http://${name[0]}.test/${name}`))
  const run = testVisitor(settings).visitor.each(sites, signal, async (site) => {
    const name = names[sites.indexOf(site)]
    starts.push(`${name}@${(performance.now() - origin) / 1000}`)
    onStart?.(name)
    await new Promise((resolve) => setTimeout(resolve, 1000))
  })
  await Promise.all([run, vi.runAllTimersAsync()])
  return starts.join(' ')
}

test('sites start in order, as many at once as concurrency lets', async () => {
  expect(await timeline(['a1', 'a2', 'b1', 'c1', 'a3'], { concurrency: 2 })).toBe('a1@0 a2@0 b1@1 c1@1 a3@2')
  expect(await timeline([], {})).toBe('')
})

test('a site that waits for its host holds no slot, and goes first when its time comes', async () => {
  const starts = await timeline(['a1', 'a2', 'a3', 'b1', 'c1', 'd1'], { concurrency: 1, paceMs: 2500 })
  expect(starts).toBe('a1@0 b1@1 c1@2 a2@3 d1@4 a3@5.5')
})

test('once aborted, no site starts, not even one that was waiting for its host', async () => {
  const run = new AbortController()
  const onStart = (name) => name === 'b1' && run.abort()
  const starts = await timeline(
    ['a1', 'a2', 'b1', 'c1'],
    { concurrency: 1, paceMs: 5000 },
    { signal: run.signal, onStart },
  )
  expect(starts).toBe('a1@0 b1@1')
})

test('a fault in the work stops the schedule and is thrown', async () => {
  const onStart = vi.fn((name) => {
    if (name === 'b1') throw new Error('disk full')
  })
  await expect(timeline(['a1', 'b1', 'c1'], { concurrency: 1 }, { onStart })).rejects.toThrow('disk full')
  expect(onStart).toHaveBeenCalledTimes(2)
})

test("a second look lends its slot while it waits, and comes before its host's next site", async () => {
  vi.useRealTimers().useFakeTimers({ toFake: ['performance'] })
  const web = await startWebServer({ '*': 'ok' })
  const { visitor } = testVisitor({ concurrency: 1, paceMs: 20 })
  const sites = [
    web.url('/a1', 'a.localhost'),
    web.url('/a2', 'a.localhost'),
    web.url('/b1', 'b.localhost'),
  ].map((url) => loneSite(url))
  await visitor.each(sites, undefined, async (site) => {
    await visitor.visit(site)
    if (site === sites[0]) await visitor.visit(site, { second: true })
    vi.advanceTimersByTime(20)
  })
  expect(web.requests.map(({ path }) => path)).toEqual(['/a1', '/b1', '/a1', '/a2'])
})

test('an abort ends the wait for a second look', async () => {
  vi.useRealTimers()
  const web = await startWebServer({ '/': 'ok' })
  const { look } = testVisitor({ paceMs: 3_600_000 })
  await look(web.url())
  const run = new AbortController()
  const second = look(web.url(), {}, { second: true, signal: run.signal })
  run.abort()
  await expect(second).rejects.toThrow()
  expect(web.requests).toHaveLength(1)
})
