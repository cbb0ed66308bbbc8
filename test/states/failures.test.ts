import { expect, test } from 'vitest'
import { classifyState } from '../../src/page/states/classify.ts'
import { HOME, stateServing, visitServing } from '../support/looks.ts'

const stateOf = (code, rest) =>
  classifyState({ url: HOME, visit: { failure: { code, message: code }, ...rest } }).state

test.each([
  ['nxdomain', 'unresolved'],
  ['no-address', 'unresolved'],
  ['null-address', 'unresolved'],
  ['dns-failure', 'unreachable'],
  ['timeout', 'unreachable'],
  ['bad-redirect', 'unreachable'],
  ['address-refused', 'unreachable'],
])('the failure %s is %s', (code, state) => {
  expect(stateOf(code)).toBe(state)
})

test('a registry hold turns a definite lack of address into a suspension, and nothing else', () => {
  const registration = { registered: true, holds: ['client hold'] }
  expect(stateOf('nxdomain', { registration })).toBe('suspended')
  expect(stateOf('timeout', { registration })).toBe('unreachable')
})

test('a response that was cut short could not be seen, whatever it began with', () => {
  expect(stateOf('over-limit', visitServing('<h1>Not found</h1>', { status: 404 }))).toBe('unreachable')
})

test.each([
  [404, 'gone'],
  [410, 'gone'],
  [451, 'gone'],
  [401, 'blocked'],
  [403, 'blocked'],
  [429, 'blocked'],
  [999, 'blocked'],
  [302, 'unreachable'],
  [400, 'unreachable'],
  [500, 'unreachable'],
])('status %i is %s', async (status, state) => {
  expect(await stateServing('<p>Hello</p>', { status })).toBe(state)
})

test.each([
  ['listing/17', '/', 'gone'],
  ['listing/17', '/en-gb/index.html', 'gone'],
  ['listing/17', 'https://www.acme-outlet.example/?ref=404', 'gone'],
  ['?p=17', '/', 'gone'],
  ['listing/17', '/items/17', 'live'],
  ['listing/17', '/#/listing/17', 'live'],
  ['account', '/?next=%2Faccount', 'live'],
  ['index.php', '/', 'live'],
  ['', '/de/', 'live'],
  ['blog', 'https://blog.acme-outlet.example/', 'live'],
  ['listing/17', 'https://elsewhere.example/', 'live'],
])('/%s landing on %s is %s', async (path, landing, state) => {
  expect(await stateServing('<p>Welcome</p>', { from: HOME + path, url: new URL(landing, HOME).href })).toBe(
    state,
  )
})
