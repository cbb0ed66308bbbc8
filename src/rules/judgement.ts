import type { Diff } from '../page/page.ts'
import type { Visit } from '../visit/visit.ts'
import type { RuleName } from '../watchlist/rule-names.ts'
import type { Site } from '../watchlist/site.ts'
import type { Change, Finding, Sighting, Snapshot } from './snapshot.ts'

/** Everything that one site is judged on. Plain data. */
export type Case = {
  site: Site
  stored?: Snapshot
  tally: Tally
  /** The first look, then the second if one was made. */
  visits: Visit[]
  originals: Original[]
  /** The whole case was too much to judge, so only the first part of the stored page is read. */
  hurried?: boolean
}

/** What the ledger remembers for the rules. It stays the same from one quiet run to the next. */
export type Tally = {
  /** Runs in a row that could not see the site; it stops growing once they count. */
  failures?: number
  /** When each recent version of the page was last seen, to within a week. */
  versions?: Record<string, string>
  /** By region. One with no mask was unmasked by a person. */
  masks?: Record<string, MaskNotes>
}

export type MaskNotes = {
  /** When the region was last seen to be volatile, to within a week. */
  provedAt: string
  /** Digests of texts that are known to come and go, so that two looks agree on one only by chance. */
  pool: string[]
  /** Digests of the new texts that both looks agreed on, one for each of the latest runs in a row. */
  streak?: string[]
}

/** An official page, for telling copies of it. */
export type Original = { brand: string; url: string; text: string; favicon?: string }

export type Judgement = {
  /** Provisional: visit again, and judge both looks together. */
  wantsSecondLook: boolean
  /** What this run saw, whether or not it counts yet. */
  sighting: Sighting
  /** Most important first, `info` included. */
  findings: Finding[]
  change: Change
  /** Absent when nothing of the site's files changes. */
  snapshot?: Snapshot
  tally: Tally
  /** The index of the visit that was believed. */
  keptVisit: number
  /** Whether the stored page now stands for that visit, so the same response would need no reading. */
  settled: boolean
  /** Standing conditions that ended in this run, such as `went-down` and `selector-missing`. */
  ended: RuleName[]
  /** Present when a finding is above `info`. */
  story?: Story
}

/** What an alert tells beyond its findings. */
export type Story = {
  before?: Sighting
  textDiff?: Diff
  markupDiff?: Diff
  /** Orders the shortlist: severity first, then how much the findings add up to. */
  rank: number
  /** Equal for sites that changed in the same way, whatever their own names. */
  changeKey: string
  /** The site is back as it was before it went down, and nothing else happened. */
  recovery: boolean
}
