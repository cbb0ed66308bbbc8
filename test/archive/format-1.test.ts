import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { evidenceCommand } from '../../src/commands/evidence.ts'
import { historyCommand } from '../../src/commands/history.ts'
import { reportCommand } from '../../src/commands/report.ts'
import { PROJECT } from '../support/cli.ts'
import { formatOneRoutes } from '../support/format-1-sites.ts'
import { gitHubForTest, pageOf, startClock, startMonitor } from '../support/monitor.ts'
import { startWebServer } from '../support/web-server.ts'

// The fixture was written by the first release. Never regenerate it: every later release must open it as it is.
async function openFixture() {
  const web = await startWebServer(formatOneRoutes())
  const clock = startClock('2026-12-01T17:00:00Z')
  const github = await gitHubForTest(clock.now)
  const monitor = startMonitor(undefined, { clock, env: { ...github.env, PORT: String(web.port) } })
  cpSync(join(PROJECT, 'test/fixtures/format-1'), monitor.root, { recursive: true })
  monitor.git('add', '.')
  monitor.git('commit', '-qm', 'An archive in format 1')
  return { web, github, monitor }
}

test('an archive in format 1 opens whole: pages, ledger, verdicts, outbox and evidence', async () => {
  const { web, github, monitor } = await openFixture()
  expect(await monitor.run({ all: false })).toMatchObject({ code: 0, sites: [] })
  expect(github.posts().join()).toContain('Asks for a password')
  const unchanged = await monitor.run()
  expect(unchanged.sites.map(({ state, alert }) => [state, alert])).toEqual(
    ['live', 'live', 'live', 'parked', 'live', 'live', 'live', 'gone'].map((state) => [state, false]),
  )

  Object.assign(web.routes, { '/page': pageOf('Open on Sunday'), '/muted': pageOf('Shackles') })
  expect((await monitor.run()).sites[0].findings).toMatchObject([{ removed: ['Friday'], added: ['Sunday'] }])
  expect(github.posts().join()).toContain('Sunday')
  expect(github.posts().join()).not.toContain('Shackles')

  const context = monitor.context()
  await historyCommand({ site: '/page', json: true }, context)
  expect(JSON.parse(context.stdout)).toHaveLength(2)
  expect(await evidenceCommand({ site: '/shop', out: 'case.zip' }, context)).toBe(0)
  expect(await reportCommand({ out: 'dashboard' }, context)).toBe(0)
})

test("an earlier reader's fingerprints are all replaced by the first run after the upgrade", async () => {
  const { monitor } = await openFixture()
  const fingerprints = () =>
    monitor.git('grep', '-Eoh', '"fingerprint":"\\w+"', '--', 'snapshots/ledger').split('\n')
  const earlier = fingerprints()
  await monitor.run()
  expect(fingerprints().filter((fingerprint) => earlier.includes(fingerprint))).toEqual([])
  expect(fingerprints()).toHaveLength(earlier.length)
})
