import { brotliCompressSync, constants, gzipSync } from 'node:zlib'
import { pdfBomb, servedAsPdf } from './pdf.ts'

/** With it among a site's `ignore` patterns, `/regex` never finishes. */
export const CATASTROPHIC_PATTERN = '/(a+)+$/'

const endless = (chunk, gapMs) => (_, response) => {
  response.writeHead(200, { 'content-type': 'text/html' })
  const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), gapMs)
  response.on('close', () => clearInterval(timer))
}

/** 60,000 words. Two seeds share their vocabulary, which is what makes a diff slow. */
export function prose(seed) {
  return Array.from({ length: 60_000 }, (_, index) => `w${(index * index * seed + index) % 997}`).join(' ')
}

/** By path: a route for `serveWeb`, and what the refusal must say. */
export function hostilePages(bombBytes) {
  const bomb = Buffer.alloc(bombBytes, 'a ')
  const brotli = brotliCompressSync(bomb, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })
  const attributes = Array.from({ length: 200_000 }, (_, index) => `a${index}=1`)
  return {
    '/drip': [endless('a', 200), /time|within/i],
    '/endless': [endless(Buffer.alloc(1 << 20, 'a '), 1), /10 MB/],
    '/gzip': [{ headers: { 'content-encoding': 'gzip' }, body: gzipSync(bomb, { level: 1 }) }, /10 MB/],
    '/brotli': [{ headers: { 'content-encoding': 'br' }, body: brotli }, /10 MB/],
    '/loop': [{ status: 302, headers: { location: '/loop' } }, /redirect/],
    '/nested': ['<div>'.repeat(200_000), /512/],
    '/attributes': [`<p ${attributes.join(' ')}>x</p>`, /attributes/],
    '/regex': [`<p>${'a'.repeat(50)}!</p>`, /\(a\+\)\+/],
    '/pdf': [servedAsPdf('%PDF-1.7\n1 0 obj <<'), /PDF/],
    '/pdf-bomb': [servedAsPdf(pdfBomb()), /reading the page took/],
  }
}

/** By path, bodies within every limit that would take hours if any step were quadratic. Each is news. */
export function repetitivePages() {
  const host = Array.from({ length: 300_000 }, (_, index) =>
    String.fromCharCode(0x4e00 + (index % 20_000)),
  ).join('')
  return {
    '/marks': `<p>Chains a${'\u0301\u0316'.repeat(240_000)}</p>`,
    '/form-host': `<p>Chains</p><form action="//${host}/"><input name="q"></form>`,
    '/refresh-host': `<meta http-equiv="refresh" content="0;url=//${host}/"><p>Chains</p>`,
    '/end-tags': `<p>Chains</p><script>${'</script '.repeat(110_000)}`,
    '/srcset': `<p>Chains</p><img srcset="${','.repeat(1_000_000)}">`,
    '/class': `<p class="adbox-${'_'.repeat(1_000_000)}!">Chains</p>`,
    '/json-key': {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ['k'.repeat(500_000)]: Array(50_000).fill('Chains') }),
    },
  }
}
