import type { Look } from './look.ts'
import type { Scene } from './scene.ts'
import { presentIn } from './sighting.ts'

export const FORMS = [
  { signal: 'loginForm', rule: 'login-form', summary: 'Asks for a password' },
  { signal: 'paymentForm', rule: 'payment-form', summary: 'Asks for a payment card' },
] as const

/** The keywords and forms in a body that is read but never stored: an error page or a bot wall. */
export function glimpsesOf({ keywords, signals }: Look): string[] {
  return [...presentIn(keywords), ...FORMS.filter(({ signal }) => signals?.[signal]).map(({ rule }) => rule)]
}

/** Already reported from such a body, with no sight of the real page in between. */
export function wasGlimpsed(name: string, { before, seen, tally }: Scene): boolean {
  const unbroken = !seen || (tally.failures !== undefined && before?.features.state === 'live')
  return unbroken && before?.features.glimpsed?.includes(name) === true
}
