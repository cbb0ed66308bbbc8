import type { Reason } from '../../archive/history/alerted.ts'
import type { State } from '../../page/page.ts'

/** All that the page's script is given. Times are in ISO form, and `site` is an index into `sites`. */
export type Dashboard = {
  title: string
  generatedAt: string
  /** The `--since` that was asked for. */
  since?: string
  /** Where the chart and the strips begin. */
  from: string
  /** Made from a shallow clone. */
  partial: boolean
  counts: Record<string, number>
  chart: { at: string; counts: Record<string, number> }[]
  sites: SiteRow[]
  /** `alike` holds the other sites of a campaign, which have no entry of their own. */
  shortlist: (OfSite<Shortlisted> & { alike: number[] })[]
  takedowns: OfSite<TakedownRow>[]
  medianRemovalMs?: number
  unseen: OfSite<Unseen>[]
  noisy: OfSite<Noise>[]
}

export type OfSite<Entry> = Entry & { site: number }

export type SiteRow = {
  id: string
  url: string
  title?: string
  state: State | 'unvisited'
  reason?: string
  categories: string[]
  note?: string
  silenced?: 'muted' | 'snoozed'
  visitedAt?: string
  lastChange?: string
  lastFinding?: Reason & { at: string }
  facts: [name: string, value: string][]
  spans: Span[]
  /** Newest first. */
  events: SiteEvent[]
  /** How many versions of the period `events` leaves out. */
  earlierEvents: number
}

/** A state, and when the site entered it. */
export type Span = [since: string, state: State]

export type SiteEvent = {
  at: string
  commit: string
  before?: State
  state: State
  findings: Reason[]
  remark?: string
  diff?: { rows: DiffRow[]; cut: boolean }
  diffLeftOut?: true
  /** Paths relative to the page. */
  screenshots?: { before?: string; after: string }
}

export type Piece = { text: string; changed: boolean }
export type DiffRow =
  { kind: 'gap' } | { kind: 'same'; text: string } | { kind: 'changed'; before?: Piece[]; after?: Piece[] }

/** `at` is the time of the most severe alert, and `before` the state before the first. */
export type Shortlisted = { at: string; before?: State; findings: Reason[] }

export type TakedownRow = {
  status: 'relapsed' | 'waiting' | 'confirming' | 'removed'
  requested: string
  /** From the request to the first removal that was confirmed. */
  removalMs?: number
  relapses: string[]
}

/** Either the stored state says that we cannot see, or visits have failed and do not count yet. */
export type Unseen = { since: string } | { failures: number }

/** `setting` is a watchlist line, and `quietens` the number of those alerts that it covers. */
export type Noise = { alerts: number; setting: string; quietens: number }
