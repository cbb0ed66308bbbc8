import type { Response } from '../../visit/visit.ts'
import type { Site } from '../../watchlist/site.ts'
import { fingerprintOf } from '../fingerprint.ts'

/** For a thread, which is handed one value. */
export function fingerprint({ response, site, now }: { response: Response; site: Site; now: Date }): string {
  return fingerprintOf(response, site, now)
}
