import type { RuleName } from './rule-names.ts'
import type { Severity } from './severity.ts'

/** A place in a file that the user wrote. Lines and columns count from 1. */
export type Position = { file: string; line: number; column: number }

/** One watched URL, with categories and defaults folded in. Plain data, so it can cross to a worker. */
export type Site = {
  /** The site's identity: its normalised URL as written, with `${NAME}` left unexpanded. */
  url: string
  position: Position
  categories: string[]
  note?: string
  /** One of a brand's own sites. */
  official?: boolean
  /** An official site that has no entry of its own. */
  unlisted?: boolean
  schedule: { everyMs: number; until?: string; paused: boolean }
  request: Request
  reading: Reading
  judging: Judging
  takedown: Takedown
  delivery: Delivery
}

export type Request = {
  /** What is requested, secrets expanded. It is never shown or stored. */
  url: string
  /** Written without a scheme: HTTPS first, then HTTP. */
  bare: boolean
  method: string
  body?: string
  headers: Record<string, string>
  userAgent: string
  proxy?: string
  /** Credentials are never sent over a connection whose certificate is bad. */
  hasCredentials: boolean
  render: boolean | 'auto'
  waitFor?: string
  screenshot: boolean
}

export type Reading = {
  /** Overrides whatever the response declares. */
  charset?: string
  /** CSS, `xpath:…`, or JSONPath when it starts with `$`. */
  select?: string
  remove: string[]
  /** Plain text or `/regex/flags`. */
  ignore: string[]
  compare: 'text' | 'html' | 'exact' | 'off'
  additionsOnly: boolean
  ordered: boolean
  /** True when some setting needs the page as served to be stored too. */
  keepSource: boolean
}

type Judging = {
  /** Plain text or `/regex/flags`. */
  keywords: string[]
  keywordsIn: 'text' | 'source'
  brands: Brand[]
  /** From 0 to 1. */
  threshold: number
  match: 'any' | 'all'
  conditions: Condition[]
  number?: NumberWatch
  rules: Partial<Record<RuleName, Severity | 'off'>>
}

/** `official` holds the identities of the brand's own sites, each of which is also a site. */
export type Brand = { name: string; terms: string[]; official: string[] }

/** `change` is a fraction: 0.05 for `5%`. `decimal` settles numbers such as 1.299. */
type NumberWatch = {
  select?: string
  above?: number
  below?: number
  change?: number
  decimal?: '.' | ','
}

/** One `+"phrase"` or `-"phrase"` of a keyword expression. */
export type KeywordTerm = { phrase: string; wanted: boolean }

export type Condition = { view: 'text' | 'source'; ignoreTags: string[]; trim: boolean } & (
  | { type: 'page' }
  | { type: 'fragment'; from?: string; to?: string; select?: string }
  | { type: 'keywords'; terms: KeywordTerm[]; match: 'any' | 'all'; within: 'page' | 'fragments' }
)

export type Takedown = {
  /** When it was requested: YYYY-MM-DD, or a comment's ISO time. Absent when not under takedown. */
  requested?: string
  confirmAfterMs: number
  remindAfterMs: number
  goneWhen?: KeywordTerm[]
}

export type Delivery = { issues: boolean; notify: string[]; assignees: string[]; defang: boolean }
