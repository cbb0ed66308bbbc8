import { expect, test } from 'vitest'
import { decodeBody } from '../../src/visit/decode.ts'

const LATIN2 = Buffer.from([0xbf, 0xf3, 0xb3, 0x77])
const UTF8 = Buffer.from('żółw')
const META = Buffer.from(`${' '.repeat(2000)}<meta charset="iso-8859-2">`)

test.each([
  ['nothing declared', 'text/html', [UTF8], {}],
  ['the header', 'text/html; Charset="ISO-8859-2"', [LATIN2], {}],
  ['a late meta tag', 'text/html', [META, LATIN2], {}],
  ['an unknown label', 'text/html; charset=nonsense', [UTF8], {}],
  ['a byte-order mark', 'text/html; charset=iso-8859-2', [Buffer.from('\ufeffżółw', 'utf16le')], {}],
  ["the site's own setting", 'text/html; charset=utf-8', [LATIN2], { charset: 'iso-8859-2' }],
  [
    'a rendered page',
    'text/html; charset=iso-8859-2',
    [META, UTF8],
    { rendered: true, charset: 'iso-8859-2' },
  ],
])('text is decoded rightly given %s', (_, type, parts, { rendered, charset }) => {
  const response = { headers: [['content-type', type]], body: new Uint8Array(Buffer.concat(parts)), rendered }
  expect(decodeBody(response, charset).slice(-4)).toBe('żółw')
})

test('a label that browsers refuse reads as it shows there, unless the site names a charset', () => {
  const response = { headers: [['content-type', 'text/html; charset=iso-2022-kr']], body: UTF8 }
  expect(decodeBody(response)).toBe('\ufffd')
  expect(decodeBody(response, 'utf-8')).toBe('żółw')
})
