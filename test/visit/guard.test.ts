import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judgeAddress } from '../../src/visit/guard.ts'
import { startDnsServer } from '../support/dns-server.ts'
import { testVisitor, textOf } from '../support/visiting.ts'
import { redirectTo, startWebServer } from '../support/web-server.ts'

test.each([
  ['allowed', ['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8', '64:ff9b::808:808']],
  ['refused', ['127.0.0.1', '10.1.2.3', '172.16.0.1', '192.168.0.1', '169.254.0.1', '100.64.0.1', '0.1.2.3']],
  ['refused', ['224.0.0.1', '255.255.255.255', '::1', 'fe80::1', 'fd00::1', 'fec0::1', 'ff02::1', '2001::1']],
  ['refused', ['::7f00:1', '::127.0.0.1', '64:ff9b:1::a00:1', '::ffff:0:a00:1', 'not an address']],
  ['null', ['0.0.0.0', '::', '::ffff:0.0.0.0']],
])('the guard says %s to %j', (verdict, addresses) => {
  expect(addresses.map((address) => judgeAddress(address, []))).toEqual(addresses.map(() => verdict))
})

test('network.allow covers its ranges and nothing else', () => {
  const allow = ['10.0.0.0/8', 'fd00::/8', '192.168.0.7']
  const allowed = (address) => judgeAddress(address, allow) === 'allowed'
  expect(['10.9.9.9', 'fd00::5', '192.168.0.7'].map(allowed)).toEqual([true, true, true])
  expect(['192.168.0.8', 'fc00::5', '127.0.0.1'].map(allowed)).toEqual([false, false, false])
})

test('an IPv4 address wrapped in IPv6 is judged as itself', () => {
  const first = fc.constantFrom(0, 8, 10, 100, 127, 169, 172, 192)
  const property = fc.property(first, fc.nat(255), fc.nat(255), (a, b, c) => {
    const groups = `${(a * 256 + b).toString(16)}:${c.toString(16)}`
    for (const wrapped of [`::ffff:${groups}`, `64:ff9b::${groups}`, `2002:${groups}::1`]) {
      expect(judgeAddress(wrapped, ['10.0.0.0/9'])).toBe(judgeAddress(`${a}.${b}.0.${c}`, ['10.0.0.0/9']))
    }
  })
  fc.assert(property, { seed: 1 })
})

test('a name that leads to a private or null address is not connected to', async () => {
  const web = await startWebServer({ '/': 'private' })
  const dns = await startDnsServer({
    'inside.test': { A: ['127.0.0.1'] },
    'null.test': { A: ['0.0.0.0'], AAAA: ['::'] },
  })
  const { look } = testVisitor({ dns: [dns.address] })
  expect((await look(web.url('/', 'inside.test'))).failure.code).toBe('address-refused')
  expect((await look(web.url('/', 'null.test'))).failure.code).toBe('null-address')
  expect(web.requests).toEqual([])
})

test.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])(
  'a typed address may redirect within its origin, but not to another port of %s',
  async (host) => {
    const other = await startWebServer({ '/': 'private' })
    const web = await startWebServer({ '/': redirectTo('/hop'), '/hop': redirectTo(other.url('/', host)) })
    const visit = await testVisitor().look(web.url())
    expect([visit.failure.code, web.requests.length, other.requests]).toEqual(['address-refused', 2, []])
  },
)

test('an untrusted watchlist gets neither its typed address nor a proxy', async () => {
  const web = await startWebServer({ '*': 'private' })
  const dns = await startDnsServer()
  const { look } = testVisitor({ dns: [dns.address] }, { untrusted: true, env: { HTTP_PROXY: web.url() } })
  expect((await look(web.url())).failure.code).toBe('address-refused')
  expect((await look('http://shop.test/', { proxy: web.url() })).failure.code).toBe('nxdomain')
  expect(web.requests).toEqual([])
  expect(textOf(await testVisitor().look(web.url()))).toBe('private')
})
