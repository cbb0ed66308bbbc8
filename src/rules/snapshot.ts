import type { ChangeKind, Mask, Signals, State, StoredPage } from '../page/page.ts'
import type { Certificate, DnsFacts, Redirect, Registration } from '../visit/visit.ts'
import type { RuleName } from '../watchlist/rule-names.ts'
import type { Severity } from '../watchlist/severity.ts'

/** What is stored of a site. `page` is absent until one has been seen. */
export type Snapshot = { features: Features; page?: StoredPage }

/** A site in brief. */
export type Sighting = {
  state: State
  /** What the state was judged on. */
  reason: string
  status?: number
  finalUrl?: string
  title?: string
  /** The keywords and brand terms that are present. */
  keywords: string[]
}

/** Stored as `features.json`, so a change here is a change of the archive's format. */
export type Features = Omit<Sighting, 'keywords'> & {
  url: string
  /** When this version was first seen. */
  seenAt: string
  redirects: Redirect[]
  /** Whether each keyword and brand term is present. */
  keywords: Record<string, boolean>
  signals?: Signals
  dns?: DnsFacts
  certificate?: Certificate
  registration?: Registration
  favicon?: string
  masks: Mask[]
  takedown?: TakedownProgress
  /** The state that the stored page was seen in, when the site has shown no page since. */
  pageState?: State
  /** Names the last live page while the site is down, so that its return is known. */
  lastLive?: string
  /** The site claims to be down, yet serves its live page. */
  stillServing?: true
  /** Keywords and forms already reported from error pages and bot walls. */
  glimpsed?: string[]
  /** Domains that earlier versions ran code from or posted to. */
  formerDomains?: string[]
  /** The official pages that this one copies. */
  copies?: string[]
  /** The site has returned to an earlier version of its page. */
  alternating?: true
  /** The site redirects to another host on every look. */
  rotatingDestination?: true
  /** The last good value of each selector and fragment that has stopped matching. */
  missing?: Record<string, { text: string[]; markup: string[] }>
  /** The `remove` and `ignore` settings. What they cover may be out of date in the stored page. */
  leftOut?: { remove: string[]; ignore: string[] }
  /** The value that `number.change` measures from. */
  number?: { of: string; from: number }
  /** SHA-256 of the body, under `compare: exact`. */
  bodyHash?: string
  /** How this version differs from the one before. */
  change: Change
}

export type TakedownProgress = {
  requested: string
  goneSince?: string
  confirmedAt?: string
  remindedAt?: string
  relapses: string[]
}

export type Change = {
  kind: ChangeKind | 'baseline' | 'state' | 'signals' | 'settings' | 'noise'
  difference?: number
  findings: Pick<Finding, 'rule' | 'severity' | 'summary'>[]
  /** Why it raised no alert, in words. */
  quiet?: string
  /** The selectors that `remove:` would need to silence it. */
  regions?: string[]
}

export type Finding = {
  rule: RuleName
  severity: Severity
  /** One line. It may quote the page, so it is untrusted. */
  summary: string
  difference?: number
  removed?: string[]
  added?: string[]
  conditions?: { condition: string; met: boolean; text?: string }[]
  /** A watchlist line that would silence a region that changes on every run. */
  suggestion?: string
}
