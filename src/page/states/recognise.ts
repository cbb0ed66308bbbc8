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
  nameServers: string[]
  /** It has a login form or a payment form. */
  asksForSecrets: boolean
  /** It has one of those, or a cart. */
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
/** A report says "the website"; a notice of any length says "this website", or names it. */
const ANOTHER_SITE = /^the (?:domain(?: name)?|web ?site|site|account) (?:is|has|was) /
const OPENING_SENTENCES = 5
const HEADLINE_LENGTH = 90

export function recognise(exhibit: Exhibit): Recognition | undefined {
  const candidates = FINGERPRINTS.filter((fingerprint) => fitsStatus(fingerprint, exhibit.status))
  const wording = exhibit.outline && wordingOf(exhibit.outline)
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

/** The texts to which each kind of wording may be applied on this page. */
type Wording = { statements: string[]; headlines: string[] }

function wordingOf({ size, wordy, editorial, headlines, sentences }: Outline): Wording {
  if (editorial) return { statements: [], headlines: [] }
  const statements = [...headlines, ...(wordy ? sentences.slice(0, OPENING_SENTENCES) : sentences)]
  // A number further down is a count or a price, not a status.
  const opening = sentences.slice(0, size === 'thin' ? OPENING_SENTENCES : 0)
  const lines = opening.filter((line, index) => index === 0 || /\p{L}/u.test(line))
  return {
    statements: size === 'thin' ? statements : statements.filter((line) => !ANOTHER_SITE.test(line)),
    headlines: (wordy ? [] : [...headlines, ...lines])
      .filter(({ length }) => length <= HEADLINE_LENGTH)
      .map((line) => line.replace(DECORATION, '')),
  }
}

function matchesMarkup({ markup, onlyScript }: Fingerprint, page: Outline): boolean {
  const alone = page.blankScripts.length > 0 && page.blankScripts.every((code) => onlyScript?.test(code))
  return alone || (page.markup !== '' && matchesAny(markup, [page.markup]))
}

function clueOfPage(fingerprint: Fingerprint, exhibit: Exhibit, wording: Wording): Clue | undefined {
  const { says, headline, framed } = fingerprint
  const { outline, doesBusiness, asksForSecrets } = exhibit
  if (!outline || (doesBusiness && !framed)) return undefined
  if (matchesMarkup(fingerprint, outline)) return 'markup'
  if (says && wording.statements.some((sentence) => opens(says, sentence))) return 'wording'
  // A form with no site around it is the page's purpose, whatever the headline.
  const headlineCounts = outline.size === 'thin' ? !asksForSecrets : framed
  return headlineCounts && matchesAny(headline, wording.headlines) ? 'wording' : undefined
}

function opens(pattern: RegExp, sentence: string): boolean {
  const index = sentence.search(pattern)
  return index >= 0 && index <= LEAD_IN_LENGTH && !REPORTED.test(sentence.slice(0, index))
}

function matchesAny(pattern: RegExp | undefined, texts: string[]): boolean {
  return pattern !== undefined && texts.some((text) => pattern.test(text))
}
