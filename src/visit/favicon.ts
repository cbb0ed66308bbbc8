import { createHash } from 'node:crypto'
import type { Request } from '../watchlist/site.ts'
import type { Trip } from './http/exchange.ts'
import { follow } from './http/follow.ts'
import { siteErrand, startingUrls } from './site-errand.ts'
import { webUrl } from './url.ts'

export const MAX_ICON_BYTES = 256 * 1024

/** How ICO, PNG, GIF, JPEG, WebP, AVIF, BMP and SVG files begin. */
const IMAGE_STARTS = [
  /^\0\0\cA\0/,
  /^\x89PNG/,
  /^GIF8[79]a/,
  /^\xff\xd8\xff/,
  /^RIFF.{4}WEBP/s,
  /^.{4}ftypavif/s,
  /^BM.{4}\0{4}/s,
  /^(?!.*<(?:html|body|head)\b).*<svg\b/is,
]

/** The icon's SHA-256. Many sites answer any path with a page, so only a real image counts. */
export async function hashIcon(iconUrl: string, request: Request, trip: Trip): Promise<string | undefined> {
  const icon = embeddedIcon(iconUrl) ?? (await fetchIcon(iconUrl, request, trip))
  if (!icon || icon.length > MAX_ICON_BYTES) return undefined
  const start = Buffer.from(icon.subarray(0, 1024)).toString('latin1')
  return IMAGE_STARTS.some((pattern) => pattern.test(start))
    ? createHash('sha256').update(icon).digest('hex')
    : undefined
}

function embeddedIcon(iconUrl: string): Uint8Array | undefined {
  const encoded = /^data:[^,]*;base64,(.*)/s.exec(iconUrl)?.[1]
  return encoded === undefined ? undefined : Buffer.from(encoded, 'base64')
}

async function fetchIcon(iconUrl: string, request: Request, trip: Trip): Promise<Uint8Array | undefined> {
  const url = webUrl(iconUrl)
  if (!url) return undefined
  const { headersFor } = siteErrand(request, startingUrls(request))
  const { response, failure } = await follow({ urls: [url], method: 'GET', headersFor }, trip)
  return response?.status === 200 && !failure ? response.body : undefined
}
