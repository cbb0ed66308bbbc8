import { FIRST_PART_BYTES } from './limits.ts'

const SHARED_BYTES = 64 * 1024 * 1024

/** One visit's part of the room. */
export type Share = {
  /** Resolves when the visit may hold this many bytes in all. */
  grow(bytes: number): Promise<void>
  release(): void
}

type Claim = { held: number; wish?: { bytes: number; grants: (() => void)[] } }

/** The memory that bodies larger than `FIRST_PART_BYTES` share, so that many at once cannot exhaust it. */
export class Room {
  readonly #claims = new Set<Claim>()
  #free = SHARED_BYTES

  share(): Share {
    const claim: Claim = { held: 0 }
    return {
      grow: (bytes) =>
        new Promise((grant) => {
          claim.wish = {
            bytes: Math.max(bytes - FIRST_PART_BYTES, claim.held, claim.wish?.bytes ?? 0),
            grants: [...(claim.wish?.grants ?? []), grant],
          }
          this.#claims.add(claim)
          this.#grant()
        }),
      release: () => {
        if (!this.#claims.delete(claim)) return
        this.#free += claim.held
        claim.held = 0
        claim.wish = undefined
        this.#grant()
      },
    }
  }

  /** The oldest claim may overdraw: otherwise half-read bodies could fill the room and wait for each other. */
  #grant(): void {
    const [oldest] = this.#claims
    for (const claim of this.#claims) {
      if (!claim.wish) continue
      const more = claim.wish.bytes - claim.held
      if (more > Math.max(this.#free, 0) && claim !== oldest) continue
      this.#free -= more
      claim.held += more
      for (const grant of claim.wish.grants) grant()
      claim.wish = undefined
    }
  }
}
