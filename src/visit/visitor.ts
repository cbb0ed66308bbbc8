import type { Site } from '../watchlist/site.ts'
import { hostOf } from '../watchlist/site-url.ts'
import type { Environment } from '../watchlist/variables.ts'
import type { Network } from '../watchlist/watchlist.ts'
import type { Renderer } from './browser/renderer.ts'
import { clearSecrets } from './clear-secrets.ts'
import { type Deadline, unlessLate, withDeadline } from './deadline.ts'
import type { Enquiry } from './dns/facts.ts'
import { type Names, openNames } from './dns/names.ts'
import type { Trip } from './http/exchange.ts'
import { follow, type Outcome } from './http/follow.ts'
import { MAX_BODY_BYTES } from './limits.ts'
import { Pace } from './pace.ts'
import type { Registry } from './rdap/registry.ts'
import { Room, type Share } from './room.ts'
import { createRoutes, type Routes } from './routes.ts'
import { type StandAside, schedule } from './schedule.ts'
import { siteErrand, startingUrls } from './site-errand.ts'
import { Slots } from './slots.ts'
import { bareHost } from './url.ts'
import type { Registration, Validators, Visit } from './visit.ts'

/** How long DNS facts may keep a visit waiting once the site itself has answered. */
const DNS_GRACE_MS = 1500
/** Hosts are looked up this many at a time, as a larger burst overflows a UDP buffer and is partly lost. */
const DNS_BURST = { hosts: 24, ms: 50 }
const MAX_ICON_TIMEOUT_MS = 5000

export type VisitorSettings = {
  network: Network
  secrets: Record<string, string>
  env: Environment
  now: () => Date
  /** The sites come from a stranger: typed addresses are guarded too, and no proxy is used. */
  untrusted?: boolean
}

export type VisitOptions = {
  validators?: Validators
  signal?: AbortSignal
  browser?: boolean
  /** A second look waits for the host's pace, and asks DNS again. */
  second?: boolean
}

/** A site's time in the schedule, from its first visit to the end of the work on it. */
type Turn = {
  signal: AbortSignal | undefined
  standAside: StandAside
  /** The room that the last body takes up while it is being judged. */
  share?: Share
}

export type { Visitor }

export function createVisitor(settings: VisitorSettings): Visitor {
  return new Visitor(settings)
}

class Visitor {
  readonly #settings: VisitorSettings
  readonly #names: Names
  readonly #routes: Routes
  readonly #pace: Pace
  readonly #turns = new Map<Site, Turn>()
  readonly #room = new Room()
  readonly #lookUps = new Slots(DNS_BURST.hosts)
  #registry: Promise<Registry> | undefined
  #renderer: Promise<Renderer> | undefined

  constructor(settings: VisitorSettings) {
    this.#settings = settings
    this.#pace = new Pace(settings.network.paceMs)
    this.#names = openNames(settings.network)
    this.#routes = createRoutes(settings.network, this.#names, settings.env, settings.untrusted ?? false)
  }

  /** Does the `work` on each site, within the limits on concurrency and pace. */
  each(
    sites: readonly Site[],
    signal: AbortSignal | undefined,
    work: (site: Site) => Promise<void>,
  ): Promise<void> {
    const { concurrency } = this.#settings.network
    return schedule(sites, { concurrency, pace: this.#pace, signal }, async (site, standAside) => {
      const turn: Turn = { signal, standAside }
      this.#turns.set(site, turn)
      try {
        await work(site)
      } finally {
        turn.share?.release()
        this.#turns.delete(site)
      }
    })
  }

  /** A site's failure is part of the visit. Rejects only when `signal` is aborted. */
  async visit(site: Site, options: VisitOptions = {}): Promise<Visit> {
    const { network, secrets } = this.#settings
    const { signal } = options
    const turn = this.#turns.get(site)
    signal?.throwIfAborted()
    turn?.share?.release()
    if (options.second) await this.#keepPace(site, signal)
    const share = this.#room.share()
    try {
      const visit = await withDeadline(network.timeoutMs, signal, (deadline) =>
        this.#look(site, options, deadline, share),
      )
      signal?.throwIfAborted()
      share.keep(visit.response?.body.length ?? 0)
      return clearSecrets(visit, secrets)
    } finally {
      this.#pace.mark(hostOf(site.request.url))
      if (turn) turn.share = share
      else share.release()
    }
  }

  /** Undefined means unknown. `address` adds the network that hosts it. */
  async registration(
    site: Site,
    options: { urgent: boolean; address?: string },
  ): Promise<Registration | undefined> {
    const { network, now } = this.#settings
    const [url] = startingUrls(site.request)
    if (!network.rdap || !url || this.#names.known(bareHost(url))) return undefined
    this.#registry ??= import('./rdap/registry.ts').then(
      ({ Registry }) => new Registry(network, this.#routes.forRegistry(), now),
    )
    const asking = { urgent: options.urgent, signal: this.#turns.get(site)?.signal }
    return (await this.#registry).lookUp(bareHost(url), options.address, asking)
  }

  /** The icon's SHA-256, when it is a real image. */
  async favicon(site: Site, iconUrl: string): Promise<string | undefined> {
    const { hashIcon, MAX_ICON_BYTES } = await import('./favicon.ts')
    const turn = this.#turns.get(site)
    // Bodies that wait for this site's room may hold the very connections that it now needs.
    turn?.share?.release()
    const route = this.#routes.forSite(site.request, startingUrls(site.request))
    return withDeadline(
      Math.min(this.#settings.network.timeoutMs, MAX_ICON_TIMEOUT_MS),
      turn?.signal,
      (deadline) => hashIcon(iconUrl, site.request, { route, deadline, maxBytes: MAX_ICON_BYTES }),
    )
  }

  async close(): Promise<void> {
    this.#names.close()
    await (await this.#renderer)?.close()
  }

  async #keepPace(site: Site, signal: AbortSignal | undefined): Promise<void> {
    const host = hostOf(site.request.url)
    if (this.#pace.waitMs(host) > 0) {
      const wait = this.#pace.awaitHost(host, signal)
      await (this.#turns.get(site)?.standAside(wait) ?? wait)
    }
    this.#pace.mark(host)
  }

  async #look(site: Site, options: VisitOptions, deadline: Deadline, share: Share): Promise<Visit> {
    const visit: Visit = { at: this.#settings.now().toISOString() }
    const urls = startingUrls(site.request)
    if (!urls[0])
      return { ...visit, failure: { code: 'connection', message: 'it is not an HTTP or HTTPS URL' } }
    const host = bareHost(urls[0])
    const route = this.#routes.forSite(site.request, urls)
    if (options.second) route.names = route.names.afresh()
    route.onCertificate = (url, certificate) => {
      if (bareHost(url) === host) visit.certificate ??= certificate
    }
    const enquiry = route.names.known(host) ? undefined : await this.#enquire(host, route.names, deadline)
    const outcome = await this.#fetch(site, urls, options, {
      route,
      deadline,
      share,
      maxBytes: MAX_BODY_BYTES,
    })
    if (!enquiry) return { ...visit, ...outcome }
    await unlessLate(enquiry.done, DNS_GRACE_MS, deadline)
    // Sorted, or the order in which answers came would show in the snapshot.
    return { ...visit, ...outcome, dns: Object.fromEntries(Object.entries(enquiry.facts).sort()) }
  }

  async #enquire(host: string, names: Names, deadline: Deadline): Promise<Enquiry> {
    const { enquireAbout } = await deadline.pauseFor(import('./dns/facts.ts'))
    const release = await this.#lookUps.take('', deadline)
    const enquiry = enquireAbout(host, names)
    unlessLate(enquiry.done, DNS_BURST.ms).then(release)
    return enquiry
  }

  async #fetch({ request }: Site, urls: URL[], options: VisitOptions, trip: Trip): Promise<Outcome> {
    const { network, env, secrets, now } = this.#settings
    if (request.render !== true && !options.browser) {
      return follow({ ...siteErrand(request, urls, options.validators, secrets), now }, trip)
    }
    this.#renderer ??= import('./browser/renderer.ts').then(({ Renderer }) => new Renderer(network, env))
    // No validators: an unchanged shell says nothing about what its scripts will show.
    return (await this.#renderer).render(request, { ...siteErrand(request, urls), now }, trip)
  }
}
