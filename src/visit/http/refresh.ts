import { decodeBody } from '../decode.ts'
import { FIRST_PART_BYTES } from '../limits.ts'
import { isHtml, type Response } from '../visit.ts'

export type Refresh = { seconds: number; target: string }

const MAX_DEPTH = 512
/** A browser that runs scripts does not act on tags inside these. */
const INERT = new Set(['noscript', 'template', 'noframes', 'noembed', 'iframe', 'textarea', 'xmp'])

/** The value of a Refresh header or meta tag, read as the HTML standard says. */
export function parseRefresh(value: string): Refresh | undefined {
  const [, delay, rest] = /^([\d.]+)(?:[\s;,](.*))?$/s.exec(value.trim()) ?? []
  if (delay === undefined) return undefined
  const text = (rest ?? '').replace(/^[\s;,]*(url\s*=\s*)?/i, '')
  const quote = /^["']/.exec(text)?.[0]
  return { seconds: Number.parseInt(delay, 10) || 0, target: (quote ? text.split(quote)[1] : text) ?? '' }
}

/** The first refresh that the page's own markup asks for. Few pages have one, and only those are parsed. */
export async function metaRefreshOf(response: Response): Promise<Refresh | undefined> {
  const { buffer, byteOffset, length } = response.body
  const body = Buffer.from(buffer, byteOffset, Math.min(length, FIRST_PART_BYTES))
  if (!isHtml(response) || !/http-equiv\s*=\s*["']?refresh/i.test(body.toString('latin1'))) return undefined
  const { Parser } = await import('htmlparser2')
  let refresh: Refresh | undefined
  let depth = 0
  let inert = 0
  const parser = new Parser({
    onopentag(name, attributes) {
      depth += 1
      if (INERT.has(name)) inert += 1
      if (name === 'meta' && inert === 0 && attributes['http-equiv']?.toLowerCase() === 'refresh') {
        refresh ??= parseRefresh(attributes.content ?? '')
      }
      if (refresh || depth > MAX_DEPTH) parser.pause()
    },
    onclosetag(name) {
      depth -= 1
      if (INERT.has(name)) inert -= 1
    },
  })
  parser.write(decodeBody({ ...response, body }))
  return refresh
}
