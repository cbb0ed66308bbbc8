import pLimit, { type LimitFunction } from 'p-limit'
import type { Deadline } from './deadline.ts'

/** Lets at most `size` holders have one key at a time. A key that nobody holds costs no memory. */
export class Slots {
  readonly #size: number
  readonly #keys = new Map<string, { limit: LimitFunction; users: number }>()

  constructor(size: number) {
    this.#size = size
  }

  /** Resolves to the function that gives the slot back. The wait does not count against `deadline`. */
  async take(key: string, deadline: Deadline): Promise<() => void> {
    const entry = this.#keys.get(key) ?? { limit: pLimit(this.#size), users: 0 }
    this.#keys.set(key, entry)
    entry.users += 1
    const granted = new Promise<() => void>((grant) => {
      entry
        .limit(() => new Promise<void>((release) => grant(release)))
        .then(() => --entry.users === 0 && this.#keys.delete(key))
    })
    try {
      return await deadline.queue(granted)
    } catch (error) {
      granted.then((release) => release())
      throw error
    }
  }
}
