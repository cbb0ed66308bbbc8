import { expect, test } from 'vitest'
import { evidenceCommand } from '../../src/commands/evidence.ts'
import { startDnsServer } from '../support/dns-server.ts'
import { gitHubForTest, rulesOf, startClock, startMonitor } from '../support/monitor.ts'
import { FAKE_SHOP, OFFICIAL_SHOP, PARKED, SUSPENDED } from '../support/story-pages.ts'
import { startWebServer } from '../support/web-server.ts'

test('a look-alike goes from unregistered through parked, mail, shop and takedown to a relapse', async () => {
  const web = await startWebServer({ 'acme.example/': OFFICIAL_SHOP })
  const dns = await startDnsServer({ 'acme.example': { A: ['127.0.0.1'] } })
  const clock = startClock()
  const github = await gitHubForTest(clock.now)
  const url = web.url('/', 'acme-outlet.example')
  const watchlist = {
    network: { dns: [dns.address] },
    brands: { acme: { terms: ['acme'], official: [web.url('/', 'acme.example')] } },
    sites: [url],
  }
  const monitor = startMonitor(watchlist, { env: github.env, clock })
  const next = async (page) => {
    web.routes['acme-outlet.example/'] = page
    const report = await monitor.run()
    expect(report.problems).toEqual([])
    const site = report.sites.find((row) => row.url === url)
    return { state: site.state, severity: site.alert ? site.severity : undefined, rules: rulesOf(site) }
  }

  expect(await next()).toEqual({ state: 'unresolved', rules: [] })
  dns.zone['acme-outlet.example'] = { A: ['127.0.0.1'], NS: ['ns1.host.test'] }
  expect(await next(PARKED)).toMatchObject({ state: 'parked', severity: 'low' })
  dns.zone['acme-outlet.example'].MX = ['mail.host.test']
  expect(await next(PARKED)).toEqual({ state: 'parked', severity: 'medium', rules: ['mail'] })
  expect(await next(FAKE_SHOP)).toEqual({
    state: 'live',
    severity: 'high',
    rules: expect.arrayContaining(['went-live', 'clone', 'login-form', 'keyword-appeared']),
  })

  github.comment(1, 'analyst', '/takedown')
  expect((await next(FAKE_SHOP)).rules).toEqual([])
  expect((await next({ status: 503 })).rules).toEqual([])
  expect((await next(SUSPENDED)).rules).not.toContain('takedown-confirmed')
  expect((await next(SUSPENDED)).rules).toEqual(['takedown-confirmed'])
  expect(github.issues).toMatchObject([{ state: 'closed' }])

  expect(await next(FAKE_SHOP)).toMatchObject({
    severity: 'high',
    rules: expect.arrayContaining(['takedown-relapse']),
  })
  expect(github.issues).toMatchObject([{ state: 'open' }])
  expect(await evidenceCommand({ site: 'acme-outlet', out: 'case.zip' }, monitor.context())).toBe(0)
})
