import type { Dispatcher } from 'undici'
import { failureOf } from '../failure.ts'
import { FIRST_PART_BYTES } from '../limits.ts'
import type { Response } from '../visit.ts'
import { type Allowance, type Content, firstPartOf } from './decompress.ts'

export type Head = Pick<Response, 'status' | 'headers'>

type Listeners = {
  /** Returns whether the body is wanted. */
  onHead(head: Head): boolean
  resolve(received: Head & Content): void
  reject(error: unknown): void
}

/** Collects one response as undici parses it. Once the head is in, a failure keeps what has come. */
export class Receiver implements Dispatcher.DispatchHandler {
  readonly #allowance: Allowance
  readonly #listeners: Listeners
  #head: Head | undefined
  #chunks: Buffer[] = []
  #size = 0
  #room = FIRST_PART_BYTES
  #settled = false
  #resume = (): void => {}

  constructor(allowance: Allowance, listeners: Listeners) {
    this.#allowance = allowance
    this.#listeners = listeners
  }

  onConnect(): void {}

  onHeaders(status: number, raw: Buffer[], resume: () => void): boolean {
    if (status < 200) return true
    const headers: Head['headers'] = []
    for (let index = 0; index < raw.length; index += 2) {
      headers.push([String(raw[index]).toLowerCase(), raw[index + 1]?.toString('latin1').trim() ?? ''])
    }
    this.#head = { status, headers }
    this.#resume = resume
    if (!this.#listeners.onHead(this.#head)) this.onComplete()
    return true
  }

  onData(chunk: Buffer): boolean {
    if (this.#settled) return false
    const { maxBytes, makeRoom } = this.#allowance
    this.#chunks.push(chunk)
    this.#size += chunk.length
    if (this.#size > maxBytes) this.#settle(firstPartOf(this.#chunks, maxBytes))
    if (this.#settled || this.#size <= this.#room) return true
    this.#room = maxBytes
    makeRoom().then(this.#resume)
    return false
  }

  onComplete(): void {
    this.#settle({ body: Buffer.concat(this.#chunks) })
  }

  onError(error: unknown): void {
    if (this.#head) this.#settle({ body: Buffer.concat(this.#chunks), failure: failureOf(error) })
    else this.#listeners.reject(error)
  }

  #settle(content: Content): void {
    if (this.#settled || !this.#head) return
    this.#settled = true
    this.#chunks = []
    this.#listeners.resolve({ ...this.#head, ...content })
  }
}
