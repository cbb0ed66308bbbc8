import { createHash } from 'node:crypto'
import { decodeBody } from '../visit/decode.ts'
import { headerOf, type Response } from '../visit/visit.ts'
import type { Site } from '../watchlist/site.ts'
import { clocksIn } from './fast-path/clocks.ts'
import { withoutFreshTokens } from './fast-path/fresh-tokens.ts'
import { kindOf } from './formats/kind.ts'
import { timeOf } from './noise/clock.ts'
import { Noise } from './noise/noise.ts'
import { withoutTracking } from './noise/url.ts'

/** Raise it with any change to how pages are read, so that every page is read afresh once. */
export const READER_VERSION = 5

const MAX_SCANNED = 2_000_000

/** Equal for two responses only when reading them in full would give the same page. */
export function fingerprintOf(response: Response, site: Site, now: Date): string {
  const { status, finalUrl, rendered } = response
  const envelope = [
    READER_VERSION,
    status,
    withoutTracking(finalUrl),
    headerOf(response, 'content-type'),
    rendered,
  ]
  const hash = createHash('sha256').update(JSON.stringify(envelope))
  if (isScanned(response, site)) {
    const noise = new Noise(site, timeOf(response, now))
    const html = withoutFreshTokens(decodeBody(response, site.reading.charset), noise)
    hash.update(`${clocksIn(html, noise)}\n`).update(html)
  } else hash.update(response.body)
  return hash.digest('hex').slice(0, 32)
}

/** Whether the fingerprint passes over fresh tokens. Otherwise it is a hash of the bytes. */
export function isScanned(response: Response, { reading, judging }: Site): boolean {
  const needsBytes = reading.keepSource || reading.compare === 'exact' || judging.keywordsIn === 'source'
  return !needsBytes && response.body.length <= MAX_SCANNED && kindOf(response) === 'html'
}
