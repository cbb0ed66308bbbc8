import { decodeBuffer } from 'encoding-sniffer'
import { headerOf, type Response } from './visit.ts'

/** A byte-order mark wins, then the site's `charset`, the header, a meta tag, and last UTF-8. */
export function decodeBody(response: Response, charset?: string): string {
  const declared = /;\s*charset=["']?([\w:.-]+)/i.exec(headerOf(response, 'content-type') ?? '')?.[1]
  const { buffer, byteOffset, length } = response.body
  const bytes = Buffer.from(buffer, byteOffset, length)
  try {
    return decodeBuffer(bytes, {
      userEncoding: response.rendered ? 'utf-8' : charset,
      transportLayerEncodingLabel: declared,
      defaultEncoding: 'utf-8',
      maxBytes: 8192,
    })
  } catch {
    // The web's standard knows a few charsets, such as ISO-2022-KR, only to refuse them. Their ASCII still reads.
    return bytes.toString()
  }
}
