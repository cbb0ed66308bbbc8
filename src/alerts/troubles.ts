import { hideSecrets } from '../watchlist/secrets.ts'
import type { Trouble } from './alert.ts'

/** The latest trouble of each key, fit to be shown. */
export function distinctTroubles(troubles: Trouble[], secrets: Record<string, string>): Trouble[] {
  const byKey = new Map(troubles.map(({ key, message }) => [key, hideSecrets(message, secrets)]))
  return [...byKey].map(([key, message]) => ({ key, message }))
}
