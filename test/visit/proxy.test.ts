import { expect, test } from 'vitest'
import { proxyFromEnvironment } from '../../src/visit/http/proxy-choice.ts'
import { testAuthority } from '../support/certificates.ts'
import { startDnsServer } from '../support/dns-server.ts'
import { startHttpProxy, startSocksProxy } from '../support/proxy-server.ts'
import { testVisitor, textOf } from '../support/visiting.ts'
import { redirectTo, startWebServer } from '../support/web-server.ts'

/** As on many office networks, our own DNS knows nothing of the outside. */
async function behindProxy(env = {}, zone = {}) {
  return testVisitor({ dns: [(await startDnsServer(zone)).address] }, { env }).look
}

test("plain HTTP is forwarded by the environment's proxy, and a site's own proxy wins", async () => {
  const usual = await startHttpProxy({ 'http://shop.test/?a': 'from here' })
  const abroad = await startHttpProxy({ '*': 'from abroad' })
  const look = await behindProxy({ http_proxy: `ann:pass@127.0.0.1:${usual.port}` })
  expect(textOf(await look('http://shop.test/?a'))).toBe('from here')
  expect(textOf(await look('http://shop.test/?a', { proxy: abroad.url() }))).toBe('from abroad')
  expect(usual.requests).toMatchObject([
    { host: 'shop.test', headers: { 'proxy-authorization': `Basic ${btoa('ann:pass')}` } },
  ])
})

test("HTTPS is tunnelled, and the site never sees the proxy's password", async () => {
  const authority = await testAuthority()
  const web = await startWebServer({ '/': 'shop' }, { tls: await authority.issue('shop.test') })
  const proxy = await startHttpProxy()
  const look = await behindProxy({ ...authority.env, HTTPS_PROXY: proxy.url().replace('//', '//ann:pass@') })
  const visit = await look(web.url('/', 'shop.test'))
  expect([textOf(visit), visit.certificate.error, visit.response.address]).toEqual([
    'shop',
    undefined,
    undefined,
  ])
  expect(proxy.tunnels).toMatchObject([
    { target: `shop.test:${web.port}`, headers: { 'proxy-authorization': expect.any(String) } },
  ])
  expect(web.requests[0].headers['proxy-authorization']).toBeUndefined()
})

test('a SOCKS5 proxy is given the name to resolve', async () => {
  const web = await startWebServer({ '/': 'shop' })
  const proxy = await startSocksProxy()
  const visit = await (await behindProxy({ ALL_PROXY: proxy.url }))(web.url('/', 'shop.test'))
  expect([textOf(visit), proxy.names]).toEqual(['shop', ['shop.test']])
})

test('a failing proxy is never a definite answer about the site', async () => {
  const proxy = await startHttpProxy({
    'http://locked.test/': { status: 407 },
    'http://lost.test/': { status: 404, headers: { 'proxy-status': 'edge; error=dns_error' } },
  })
  proxy.refusal = 404
  const look = await behindProxy({ ALL_PROXY: proxy.url() })
  const visits = await Promise.all([
    look('http://locked.test/'),
    look('http://lost.test/'),
    look('https://shop.test/'),
    look('http://shop.test/', { proxy: 'http://unknown-proxy.test:3128' }),
  ])
  for (const { response, failure } of visits) {
    expect([response, failure]).toEqual([
      undefined,
      { code: 'connection', message: expect.stringContaining('the proxy failed') },
    ])
  }
})

test('the guard holds behind a proxy, for literals and for names that our DNS knows', async () => {
  const inside = await startWebServer()
  const proxy = await startHttpProxy({ '*': redirectTo(inside.url()) })
  const look = await behindProxy({ HTTP_PROXY: proxy.url() }, { 'inside.test': { A: ['127.0.0.1'] } })
  expect((await look('http://shop.test/')).failure.code).toBe('address-refused')
  expect((await look(inside.url('/', 'inside.test'))).failure.code).toBe('address-refused')
  expect(proxy.requests.map(({ path }) => path)).toEqual(['http://shop.test/'])
})

test.each([
  ['*', 'http://shop.test/', true],
  ['other.test, Shop.test', 'http://www.shop.test/', true],
  ['.shop.test', 'http://shop.test/', true],
  ['shop.test', 'http://myshop.test/', false],
  ['shop.test:8080', 'http://shop.test:8080/', true],
  ['shop.test:8080', 'http://shop.test/', false],
  ['127.0.0.0/8', 'http://127.0.0.9/', true],
  ['::1', 'http://[::1]/', true],
  ['', 'http://shop.test/', false],
])('NO_PROXY=%s and %s: exempt is %s', (list, url, exempt) => {
  expect(proxyFromEnvironment(new URL(url), { HTTP_PROXY: 'p', NO_PROXY: list })).toBe(
    exempt ? undefined : 'p',
  )
})
