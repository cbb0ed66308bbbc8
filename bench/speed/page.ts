import { randomBytes } from 'node:crypto'

const PAGE_BYTES = 60_000
const SYLLABLES = [
  'ka',
  'lo',
  'mi',
  'ren',
  'tu',
  'sa',
  'vel',
  'or',
  'din',
  'e',
  'pra',
  'ton',
  'qui',
  'bas',
  'an',
  'fe',
]

/** A shop-like page of about 60 KB whose words depend on the site, cut at the places where tokens go. */
export function pageParts(site: number): Buffer[] {
  let seed = site * 7919 + 1
  const random = (below: number): number => {
    seed = (seed * 48_271) % 2_147_483_647
    return seed % below
  }
  const word = (): string =>
    Array.from({ length: 1 + random(3) }, () => SYLLABLES[random(SYLLABLES.length)]).join('')
  const words = (count: number): string => Array.from({ length: count }, word).join(' ')
  let items = ''
  while (items.length < PAGE_BYTES - 800) {
    items +=
      `<article class="card"><h2><a href="/item/${word()}">${words(4)}</a></h2>\n` +
      `<p>${words(28)} <em>${words(3)}</em></p><span class="price">€${random(500)}.99</span></article>\n`
  }
  return (
    `<!doctype html><html><head><meta charset="utf-8"><title>Site ${site} ${words(2)}</title>` +
    '<meta name="csrf-token" content="§"><link rel="stylesheet" href="/site.css?v=§">' +
    `<script nonce="§">window.config = { requestId: "§" }</script></head><body><main>${items}</main>` +
    '<form action="/search"><input type="hidden" name="_token" value="§"><input name="q"></form>'
  )
    .split('§')
    .map((part) => Buffer.from(part))
}

export function withFreshTokens(parts: Buffer[], news: string): Buffer {
  const pieces = parts.flatMap((part, index) =>
    index === 0 ? [part] : [Buffer.from(randomBytes(16).toString('hex')), part],
  )
  return Buffer.concat([...pieces, Buffer.from(`<p>${news}</p></body></html>`)])
}
