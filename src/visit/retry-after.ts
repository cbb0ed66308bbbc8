import { headerOf, type Response } from './visit.ts'

/** How long a 429 or a 503 asks us to stay away. A date is read against the server's own clock. */
export function retryAfterMs(response: Pick<Response, 'status' | 'headers'>, now: Date): number | undefined {
  const value = headerOf(response, 'retry-after')
  if (!value || (response.status !== 429 && response.status !== 503)) return undefined
  if (/^\d+$/.test(value)) return Number(value) * 1000
  const until = value.endsWith('GMT') ? Date.parse(value) : Number.NaN
  const from = Date.parse(headerOf(response, 'date') ?? '') || now.getTime()
  return Number.isNaN(until) ? undefined : Math.max(0, until - from)
}
