import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { getEncoding } from 'encoding-sniffer/sniffer'
import { headerOf, type Response } from './visit.ts'

/** As a browser would: a byte-order mark wins, then the site's `charset`, the header, a meta tag, and last UTF-8. */
export function decodeBody(response: Response, charset?: string): string {
  const declared = /;\s*charset=["']?([\w:.-]+)/i.exec(headerOf(response, 'content-type') ?? '')?.[1]
  const encoding = getEncoding(response.body, {
    userEncoding: response.rendered ? 'utf-8' : charset,
    transportLayerEncodingLabel: declared,
    defaultEncoding: 'utf-8',
    maxBytes: 8192,
  })
  // Unlike TextDecoder, this does not throw on a label that a hostile page may choose, such as ISO-2022-KR.
  return legacyHookDecode(response.body, encoding)
}
