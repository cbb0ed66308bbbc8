import { expect, test } from 'vitest'
import { revisitor } from '../support/cli.ts'
import { CATASTROPHIC_PATTERN, hostilePages, prose, repetitivePages } from '../support/hostile-pages.ts'
import { pageOf, watchlistText } from '../support/monitor.ts'
import { pdfBomb, pdfSaying, servedAsPdf } from '../support/pdf.ts'
import { tempRepository } from '../support/repository.ts'
import { startWebServer } from '../support/web-server.ts'

/** Stores the baselines, and gives a function that makes the next run. */
async function watching(watchlist) {
  const repository = tempRepository()
  repository.commit({ 'watchlist.yml': watchlistText(watchlist) })
  await revisitor(repository.root, ['run'])
  return () => revisitor(repository.root, ['run', '--all', '--json'])
}

test("hostile pages each cost their own visit, with the reason named, while a neighbour's alert arrives", async () => {
  const hostile = hostilePages(40_000_000)
  const web = await startWebServer({ '*': pageOf('Anchors'), '/rewritten': pageOf(prose(3)) })
  const sites = ['/neighbour', '/rewritten', ...Object.keys(hostile)].map((path) => ({
    url: web.url(path),
    ...(path === '/regex' && { ignore: [CATASTROPHIC_PATTERN] }),
  }))
  const runAgain = await watching({ network: { timeout: '4s' }, sites })

  for (const [path, [route]] of Object.entries(hostile)) web.routes[path] = route
  Object.assign(web.routes, { '/neighbour': pageOf('Chains'), '/rewritten': pageOf(prose(7)) })
  const { code, stdout, stderr } = await runAgain()

  expect([code, stderr]).toEqual([0, ''])
  expect(JSON.parse(stdout).sites).toMatchObject([
    { alert: true },
    { alert: true },
    ...Object.values(hostile).map(([, reason]) => ({
      state: 'unreachable',
      alert: false,
      reason: expect.stringMatching(reason),
    })),
  ])
})

test('pages of one thing repeated are read whole, and alert', async () => {
  const pages = repetitivePages()
  const web = await startWebServer({ '*': pageOf('Anchors') })
  const sites = Object.keys(pages).map((path) => ({ url: web.url(path), keywords: ['chains'] }))
  const runAgain = await watching({ sites })

  Object.assign(web.routes, pages)
  const { stdout } = await runAgain()

  const findings = expect.arrayContaining([expect.objectContaining({ rule: 'keyword-appeared' })])
  expect(JSON.parse(stdout).sites).toMatchObject(sites.map(({ url }) => ({ url, state: 'live', findings })))
})

test('PDFs on either side of ones that are malformed or expand without bound are still compared', async () => {
  const web = await startWebServer({ '*': servedAsPdf(pdfSaying('Fee 10')) })
  const sites = ['/a', '/malformed', '/bomb', '/b'].map((path) => ({ url: web.url(path) }))
  const runAgain = await watching({ sites })

  Object.assign(web.routes, {
    '*': servedAsPdf(pdfSaying('Fee 12')),
    '/malformed': servedAsPdf('%PDF-1.7'),
    '/bomb': servedAsPdf(pdfBomb()),
  })
  const { stdout } = await runAgain()

  const changed = { alert: true, findings: [{ rule: 'content' }] }
  expect(JSON.parse(stdout).sites).toMatchObject([
    changed,
    { state: 'unreachable' },
    { state: 'unreachable' },
    changed,
  ])
})

test('a preview stops reading a PDF that expands without bound, and says so', async () => {
  const web = await startWebServer({
    '/': servedAsPdf(pdfBomb()),
  })
  const { code, stdout } = await revisitor(tempRepository().root, ['preview', web.url(), '--json'])

  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({
    state: 'unreachable',
    reason: expect.stringContaining('reading the page took'),
  })
})

test('large pages are compared with their stored versions as they grow, change and shrink', async () => {
  const long = `<p>${'anchors in stock '.repeat(80)}</p>`.repeat(1000)
  const versions = {
    '/grows': ['<p>Ropes</p>', `<p>Chains</p>${long}`],
    '/changes': [`<p>Ropes</p>${long}`, `<p>Chains</p>${long}`],
    '/shrinks': [`<p>Ropes</p>${long}`, '<p>Chains</p>'],
  }
  const paths = Object.keys(versions)
  const routesOf = (version) =>
    Object.fromEntries(paths.map((path) => [path, pageOf(versions[path][version])]))
  const web = await startWebServer(routesOf(0))
  const sites = paths.map((path) => ({ url: web.url(path), keywords: ['ropes', 'chains'] }))
  const runAgain = await watching({ sites })

  Object.assign(web.routes, routesOf(1))
  const { stdout } = await runAgain()

  const told = JSON.parse(stdout).sites.map(({ findings }) => findings.map(({ rule }) => rule))
  expect(told).toEqual(
    paths.map(() => expect.arrayContaining(['keyword-appeared', 'keyword-disappeared', 'content'])),
  )
})
