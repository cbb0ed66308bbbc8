import { decodeBody } from '../visit/decode.ts'
import type { Response } from '../visit/visit.ts'
import type { Site } from '../watchlist/site.ts'
import { remembering } from './remember.ts'

const decodeOnce = remembering(
  ([response, charset]: [Response, string?]) => decodeBody(response, charset),
  (one, other) => one[0] === other[0] && one[1] === other[1],
)

/** A page that is stored is read and then fingerprinted, and one decoding does for both. */
export function servedText(response: Response, site: Site): string {
  return decodeOnce([response, site.reading.charset])
}
