import type { Fingerprint } from './fingerprint.ts'
import { BOT_WALLS } from './fingerprints/bot-walls.ts'
import { MISSING_PAGES } from './fingerprints/missing-pages.ts'
import { PARKING } from './fingerprints/parking.ts'
import { PLACEHOLDERS } from './fingerprints/placeholders.ts'
import { SUSPENSIONS } from './fingerprints/suspensions.ts'
import type { Outline } from './outline.ts'

/** The first row to match wins. Walls lead, because not seeing must never pass for a takedown. */
const FINGERPRINTS: Fingerprint[] = [
  ...BOT_WALLS,
  ...SUSPENSIONS,
  ...PARKING,
  ...MISSING_PAGES,
  ...PLACEHOLDERS,
]

/** All that a response offers to be recognised by. */
export type Exhibit = {
  status: number
  /** A `name: value` each. */
  headers: string[]
  /** The final host and path, when the visit was redirected there. */
  landing?: string
  atHome: boolean
  nameServers: string[]
  /** It has a log-in form, a payment form or a cart. */
  doesBusiness: boolean
  outline?: Outline
}

type Clue = 'headers' | 'address' | 'markup' | 'wording' | 'name servers'
export type Recognition = { fingerprint: Fingerprint; clue: Clue }

/** A notice may open with a few words, such as "We are sorry, but". */
const LEAD_IN_LENGTH = 32
/** Words that make the rest of a sentence someone else's, or hypothetical. */
const REPORTED =
  /["“„«‘「]|(?:^| )'|\b(?:if|when|whether|says?|said|saying|reads?|like|as|not|message|wenn|si|se)\b/
const DECORATION =
  /^[^\p{L}\p{N}§]{0,9}(?:(?:oops|whoops|sorry|error|§)[^\p{L}\p{N}§]{1,4}(?=.))?|[^\p{L}\p{N}§]{1,9}$/gu
const HEADLINE_LENGTH = 90

export function recognise(exhibit: Exhibit): Recognition | undefined {
  const candidates = FINGERPRINTS.filter((fingerprint) => fitsStatus(fingerprint, exhibit.status))
  const wording = exhibit.outline && wordingOf(exhibit.outline, exhibit.atHome)
  for (const fingerprint of candidates) {
    const clue =
      clueOfResponse(fingerprint, exhibit) ?? (wording && clueOfPage(fingerprint, exhibit, wording))
    if (clue) return { fingerprint, clue }
  }
  if (exhibit.outline?.size !== 'thin' || exhibit.doesBusiness || exhibit.status >= 300) return undefined
  const fingerprint = candidates.find(({ nameServer }) => matchesAny(nameServer, exhibit.nameServers))
  return fingerprint && { fingerprint, clue: 'name servers' }
}

function fitsStatus({ state, statuses }: Fingerprint, status: number): boolean {
  return (
    status < 300 || (state !== 'gone' && state !== 'placeholder') || (statuses?.includes(status) ?? false)
  )
}

function clueOfResponse({ header, landsOn }: Fingerprint, { headers, landing }: Exhibit): Clue | undefined {
  if (landing && landsOn?.test(landing)) return 'address'
  return matchesAny(header, headers) ? 'headers' : undefined
}

type Wording = Outline & { bareHeadlines: string[]; bareLines: string[] }

/** On a home page any line may be the notice. Deeper in, "coming soon" under a heading is about a product. */
function wordingOf(outline: Outline, atHome: boolean): Wording {
  const bare = (lines: string[]): string[] =>
    lines.filter(({ length }) => length <= HEADLINE_LENGTH).map((line) => line.replace(DECORATION, ''))
  const lines = outline.size === 'thin' ? outline.sentences.slice(0, atHome ? 4 : 1) : []
  return { ...outline, bareHeadlines: bare(outline.headlines), bareLines: bare(lines) }
}

function clueOfPage(fingerprint: Fingerprint, exhibit: Exhibit, page: Wording): Clue | undefined {
  const { markup, onlyScript, says, headline, framed } = fingerprint
  if (page.size === 'full' || (exhibit.doesBusiness && !framed)) return undefined
  if (page.markup && markup?.test(page.markup)) return 'markup'
  if (
    onlyScript &&
    page.blankScripts.length > 0 &&
    page.blankScripts.every((code) => onlyScript.test(code))
  ) {
    return 'markup'
  }
  if (page.editorial) return undefined
  if (says && [...page.headlines, ...page.sentences].some((sentence) => opens(says, sentence)))
    return 'wording'
  const headlines = page.size === 'thin' || framed ? [...page.bareHeadlines, ...page.bareLines] : []
  return headlines.some((line) => headline?.exec(line)?.[0] === line) ? 'wording' : undefined
}

function opens(pattern: RegExp, sentence: string): boolean {
  const index = sentence.search(pattern)
  return index >= 0 && index <= LEAD_IN_LENGTH && !REPORTED.test(sentence.slice(0, index))
}

function matchesAny(pattern: RegExp | undefined, texts: string[]): boolean {
  return pattern !== undefined && texts.some((text) => pattern.test(text))
}
