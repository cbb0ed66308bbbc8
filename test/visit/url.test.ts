import { expect, test } from 'vitest'
import { parseWebUrl } from '../../src/visit/url.ts'

const BASE = 'https://watched.example/'
const LONG = 'é'.repeat(4000)

test.each(['https://', '//', '\\\\', ' HTTP:', 'ht\ntp:/\t/', 'https://user@'])(
  'an endless host after %j is no URL',
  (start) => {
    expect(parseWebUrl(`${start}${LONG}.example/`, BASE)).toBeUndefined()
    expect(parseWebUrl(`${start}shop.example/`, BASE)?.hostname).toBe('shop.example')
  },
)

test.each([
  ['path', `https://shop.example/${LONG}`],
  ['query', `https://shop.example?${LONG}`],
  ['user', `https://${LONG}@shop.example/`],
  ['port', `https://shop.example:${'0'.repeat(4000)}443/`],
  ['host, of characters that browsers drop', `https://sh${'\u00ad'.repeat(4000)}op.example/`],
  ['host, of the same encoded', `https://sh${'%C2%AD'.repeat(4000)}op.example/`],
])('a long %s does not hide the host', (_, url) => {
  expect(parseWebUrl(url, BASE)?.hostname).toBe('shop.example')
})

test('leading zeros do not hide an address', () => {
  expect(parseWebUrl(`http://${'0'.repeat(4000)}300.0.2.1/`)?.hostname).toBe('192.0.2.1')
})
