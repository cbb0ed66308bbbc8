import type { CookieJar } from 'tough-cookie'
import type { Response } from '../visit.ts'

const MAX_COOKIES_PER_RESPONSE = 50
const MAX_COOKIE_LENGTH = 4096

/** The cookies of one visit. They are parsed only when a further request needs them. */
export class Cookies {
  #jar: CookieJar | undefined

  async keepFrom({ headers, finalUrl }: Response): Promise<void> {
    const lines = headers.filter(
      ([name, value]) => name === 'set-cookie' && value.length <= MAX_COOKIE_LENGTH,
    )
    if (lines.length === 0) return
    this.#jar ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true })
    for (const [, line] of lines.slice(0, MAX_COOKIES_PER_RESPONSE)) {
      this.#jar.setCookieSync(line, finalUrl, { ignoreError: true })
    }
  }

  /** As a Cookie header; empty when there are none. */
  sentTo(url: string): string {
    return this.#jar?.getCookieStringSync(url) ?? ''
  }
}
