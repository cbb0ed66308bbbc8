import type { Browser } from 'playwright-core'
import type { Request } from '../../watchlist/site.ts'
import type { Environment } from '../../watchlist/variables.ts'
import type { Network } from '../../watchlist/watchlist.ts'
import { Deadline, unlessLate } from '../deadline.ts'
import { failureOf, VisitError } from '../failure.ts'
import { Cookies } from '../http/cookies.ts'
import type { Trip } from '../http/exchange.ts'
import { type Errand, follow, type Outcome } from '../http/follow.ts'
import { Room } from '../room.ts'
import { Slots } from '../slots.ts'
import { isRenderable } from './journey.ts'
import { launchBrowser } from './launch.ts'
import { CRASHED, openContext, type Showing, show } from './tab.ts'
import { Traffic } from './traffic.ts'

const MAX_TABS = 4
const MAX_LARGE_BODIES = 12
const MAX_CLOSING_MS = 5000

/** One browser for the run, started by the first site that needs it, and again if it dies. */
export class Renderer {
  readonly #network: Network
  readonly #env: Environment
  readonly #tabs = new Slots(MAX_TABS)
  readonly #room = new Room(MAX_LARGE_BODIES)
  #browser: Promise<Browser> | undefined

  constructor(network: Network, env: Environment) {
    this.#network = network
    this.#env = env
  }

  /** Never throws. The page is fetched as in a plain visit, so its failures have the same names. */
  async render(request: Request, errand: Errand, trip: Trip): Promise<Outcome> {
    const { deadline, route } = trip
    let release: (() => void) | undefined
    let plain: Outcome = {}
    try {
      release = await this.#tabs.take('', deadline)
      await deadline.queue(this.#launch())
      const cookies = new Cookies()
      plain = await follow(errand, trip, cookies)
      const { response: served, failure } = plain
      if (failure || !served || !isRenderable(served)) return plain
      trip.share?.release()
      const connections = new Slots(this.#network.perAddress)
      const showing = new Deadline(deadline.leftMs, deadline)
      const traffic = new Traffic({ ...route, connections }, this.#room, showing)
      return await this.#inContext({
        request,
        served,
        cookie: cookies.sentTo(served.finalUrl),
        traffic,
        deadline: showing,
      })
    } catch (error) {
      return { ...plain, failure: failureOf(error instanceof VisitError ? error : CRASHED) }
    } finally {
      release?.()
    }
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined)
    await browser?.close()
  }

  #launch(): Promise<Browser> {
    this.#browser ??= launchBrowser(this.#network, this.#env).then((browser) =>
      browser.on('disconnected', () => {
        this.#browser = undefined
      }),
    )
    return this.#browser
  }

  async #inContext(showing: Showing): Promise<Outcome> {
    const opening = this.#launch().then((browser) => openContext(browser, showing))
    try {
      return await show(await showing.deadline.queue(opening), showing)
    } finally {
      showing.deadline.end()
      await unlessLate(
        opening.then((context) => context.close()),
        MAX_CLOSING_MS,
      )
    }
  }
}
