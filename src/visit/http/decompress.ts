import type { Transform } from 'node:stream'
import zlib from 'node:zlib'
import pLimit from 'p-limit'
import { FIRST_PART_BYTES } from '../limits.ts'
import type { Failure } from '../visit.ts'
import { type Allowance, type Content, readContent } from './content.ts'

type Codec = { whole(body: Buffer, limit: number): Buffer; stream(): Transform }

/** A brotli decoder takes up to 16 MB of its own. */
const largeBodies = pLimit(2)

const MAX_LAYERS = 3
const UNDECODABLE: Failure = { code: 'bad-response', message: 'the body cannot be decompressed' }

// Like browsers, take what there is of a stream that lacks its end.
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 }
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH, chunkSize: 64 * 1024 }

const WRAPPED: Codec = {
  whole: (body, maxOutputLength) => zlib.unzipSync(body, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createUnzip(ZLIB),
}
const RAW: Codec = {
  whole: (body, maxOutputLength) => zlib.inflateRawSync(body, { ...ZLIB, maxOutputLength }),
  stream: () => zlib.createInflateRaw(ZLIB),
}
const BR: Codec = {
  whole: (body, maxOutputLength) => zlib.brotliDecompressSync(body, { ...BROTLI, maxOutputLength }),
  stream: () => zlib.createBrotliDecompress(BROTLI),
}

/** Names that are no compression ("identity", "UTF-8") are passed over, as browsers do. */
export async function decompress(
  received: Content,
  encoding: string,
  allowance: Allowance,
): Promise<Content> {
  const layers = encoding.toLowerCase().match(/\b(gzip|deflate|br|zstd)\b/g) ?? []
  if (layers.length > MAX_LAYERS || layers.some((layer) => layer === 'zstd')) {
    return { body: Buffer.alloc(0), failure: UNDECODABLE }
  }
  let content = received
  for (const layer of layers.reverse()) {
    const { body, failure } = await undo(codecFor(layer, content.body), content.body, allowance)
    content = { body, failure: failure?.code === 'over-limit' ? failure : (content.failure ?? failure) }
  }
  return content
}

function codecFor(layer: string, body: Buffer): Codec {
  if (layer === 'br') return BR
  const hasZlibHeader =
    body.length >= 2 && (body.readUInt8(0) & 0x0f) === 8 && body.readUInt16BE(0) % 31 === 0
  return layer === 'gzip' || hasZlibHeader ? WRAPPED : RAW
}

async function undo(codec: Codec, body: Buffer, allowance: Allowance): Promise<Content> {
  try {
    return { body: codec.whole(body, Math.min(FIRST_PART_BYTES, allowance.maxBytes)) }
  } catch {
    // Large or damaged: only a stream gives up the part that it has decoded.
    await allowance.makeRoom()
    return largeBodies(() => readContent(codec.stream().end(body), allowance, () => UNDECODABLE))
  }
}
