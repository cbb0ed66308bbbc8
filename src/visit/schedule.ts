import type { Site } from '../watchlist/site.ts'
import { hostOf } from '../watchlist/site-url.ts'
import type { Pace } from './pace.ts'

/** Sites that stand aside keep their first look in memory, so only this many may. */
const MAX_ASIDE = 512

/** Lends a site's slot to another until `wait` is over. */
export type StandAside = (wait: Promise<void>) => Promise<void>

type Work = (site: Site, standAside: StandAside) => Promise<void>
type Limits = { concurrency: number; pace: Pace; signal?: AbortSignal }

/**
 * Runs `work` for at most `concurrency` sites at once, in order as far as pacing lets. A site that
 * waits for its host holds no slot. Once aborted, or once `work` has thrown, it starts no more, and
 * settles when those under way have.
 */
export function schedule(sites: readonly Site[], limits: Limits, work: Work): Promise<void> {
  return new Schedule(sites, limits, work).run()
}

class Schedule {
  readonly #fresh: Iterator<Site, undefined>
  readonly #pace: Pace
  readonly #signal: AbortSignal | undefined
  readonly #work: Work
  /** Sites that were passed over, by host. Each such host has a timer or is in `#rested`. */
  readonly #lines = new Map<string, Site[]>()
  readonly #timers = new Set<NodeJS.Timeout>()
  readonly #rested: string[] = []
  readonly #returning: (() => void)[] = []
  readonly #errors: unknown[] = []
  #freeSlots: number
  #underWay = 0
  #aside = 0
  #finish = (): void => {}

  constructor(sites: readonly Site[], { concurrency, pace, signal }: Limits, work: Work) {
    this.#fresh = sites.values()
    this.#pace = pace
    this.#freeSlots = concurrency
    this.#signal = signal
    this.#work = work
  }

  async run(): Promise<void> {
    const advance = (): void => this.#advance()
    this.#signal?.addEventListener('abort', advance)
    await new Promise<void>((resolve) => {
      this.#finish = resolve
      advance()
    })
    this.#signal?.removeEventListener('abort', advance)
    for (const timer of this.#timers) clearTimeout(timer)
    if (this.#errors.length > 0) throw this.#errors[0]
  }

  get #stopped(): boolean {
    return this.#signal?.aborted === true || this.#errors.length > 0
  }

  #advance(): void {
    while (this.#freeSlots > 0) {
      const resume = this.#returning.shift()
      const site = resume || this.#stopped ? undefined : (this.#nextRested() ?? this.#nextFresh())
      if (!resume && !site) break
      this.#freeSlots -= 1
      resume?.()
      if (site) this.#start(site)
    }
    if (this.#underWay === 0 && (this.#stopped || this.#lines.size === 0)) this.#finish()
  }

  #nextRested(): Site | undefined {
    for (let host = this.#rested.shift(); host !== undefined; host = this.#rested.shift()) {
      const line = this.#lines.get(host) ?? []
      const site = this.#pace.waitMs(host) === 0 ? line.shift() : undefined
      if (site) this.#pace.mark(host)
      if (line.length > 0) this.#wakeLater(host)
      else this.#lines.delete(host)
      if (site) return site
    }
    return undefined
  }

  #nextFresh(): Site | undefined {
    for (let site = this.#fresh.next().value; site; site = this.#fresh.next().value) {
      const host = hostOf(site.request.url)
      const line = this.#lines.get(host)
      if (line) {
        line.push(site)
      } else if (this.#pace.waitMs(host) > 0) {
        this.#lines.set(host, [site])
        this.#wakeLater(host)
      } else {
        this.#pace.mark(host)
        return site
      }
    }
    return undefined
  }

  #wakeLater(host: string): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer)
      this.#rested.push(host)
      this.#advance()
    }, this.#pace.waitMs(host))
    this.#timers.add(timer)
  }

  async #start(site: Site): Promise<void> {
    this.#underWay += 1
    try {
      await this.#work(site, (wait) => this.#standAside(wait))
    } catch (error) {
      this.#errors.push(error)
    }
    this.#underWay -= 1
    this.#freeSlots += 1
    this.#advance()
  }

  async #standAside(wait: Promise<void>): Promise<void> {
    if (this.#aside >= MAX_ASIDE) return wait
    this.#aside += 1
    this.#freeSlots += 1
    this.#advance()
    try {
      await wait
    } finally {
      await new Promise<void>((resume) => {
        this.#returning.push(resume)
        this.#advance()
      })
      this.#aside -= 1
    }
  }
}
