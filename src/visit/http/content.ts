import type { Readable } from 'node:stream'
import { describeSize, FIRST_PART_BYTES } from '../limits.ts'
import type { Failure } from '../visit.ts'

/** With a failure, `body` is the part that could be had. */
export type Content = { body: Buffer; failure?: Failure }

/** How much may be read, and the wait for memory before holding more than the first part. */
export type Allowance = { maxBytes: number; makeRoom(): Promise<void> }

/** Reads a stream to its end or to the limit. `explain` names the error of one that breaks off. */
export async function readContent(
  stream: Readable,
  { maxBytes, makeRoom }: Allowance,
  explain: (error: unknown) => Failure,
): Promise<Content> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of stream) {
      chunks.push(chunk)
      size += chunk.length
      if (size > maxBytes) return firstPartOf(chunks, maxBytes)
      if (size > FIRST_PART_BYTES) await makeRoom()
    }
    return { body: Buffer.concat(chunks) }
  } catch (error) {
    return { body: Buffer.concat(chunks), failure: explain(error) }
  }
}

export function firstPartOf(chunks: Buffer[], maxBytes: number): Content {
  return {
    body: Buffer.concat(chunks, Math.min(FIRST_PART_BYTES, maxBytes)),
    failure: { code: 'over-limit', message: `the body is over the limit of ${describeSize(maxBytes)}` },
  }
}
