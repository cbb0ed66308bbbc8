import { parseWebUrl } from '../visit/url.ts'
import { inNormalForm } from './normal-form.ts'
import type { Signals } from './page.ts'
import { registrableDomain } from './registrable-domain.ts'

type Suspect = { text: string; favicon?: string; signals?: Signals }
type Official = { url: string; text: string; favicon?: string }

const COMPARED_LENGTH = 200_000
/** Scripts without spaces are taken a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu
/** Fewer phrases than this are shared by chance: every log-in page says much the same. */
const TELLING_PHRASES = 12
const COPIED_SHARE = 0.6
const BORROWED_SHARE = 0.25

/** How alike two visible texts are, from 0 to 1: the share of their three-word phrases that both hold. */
export function resemblance(a: string, b: string): number {
  if (a === b) return 1
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)]
  // One changed word would break every phrase of a very short text.
  const span = Math.min(wordsA.length, wordsB.length) < TELLING_PHRASES ? 1 : 3
  const [phrasesA, phrasesB] = [phrasesOf(wordsA, span), phrasesOf(wordsB, span)]
  return (2 * countShared(phrasesA, phrasesB)) / (phrasesA.size + phrasesB.size || 1)
}

/**
 * Reasons to call a page a copy of an official one; none when it is not. Copied text is enough, and so
 * is the icon. Hot-linked assets need support, because articles and partners embed a brand's logo too.
 */
export function copiedFrom(suspect: Suspect, original: Official): string[] {
  const host = parseWebUrl(original.url)?.hostname ?? original.url
  const [own, official] = [phrasesOf(wordsOf(suspect.text), 3), phrasesOf(wordsOf(original.text), 3)]
  const shared = countShared(own, official)
  const share = shared < TELLING_PHRASES ? 0 : shared / own.size
  // A kit may pad its copy with text of its own.
  const coverage = shared < 4 * TELLING_PHRASES ? 0 : shared / official.size

  const { loginForm, paymentForm, assetDomains = [], scriptDomains = [] } = suspect.signals ?? {}
  const sameIcon = suspect.favicon !== undefined && suspect.favicon === original.favicon
  const hotLinks = [...assetDomains, ...scriptDomains].includes(registrableDomain(host))
  const asksForSecrets = (loginForm || paymentForm) && own.size < 300
  const copiesText = Math.max(share, coverage) >= COPIED_SHARE
  const borrowsText = share >= BORROWED_SHARE
  if (!copiesText && !sameIcon && !(hotLinks && (borrowsText || asksForSecrets))) return []
  return [
    copiesText || borrowsText ? `${Math.round(share * 100)}% of its text is from ${host}` : '',
    sameIcon ? `it has the favicon of ${host}` : '',
    hotLinks ? `it loads images, styles or code from ${host}` : '',
  ].filter(Boolean)
}

function wordsOf(text: string): string[] {
  const plain = inNormalForm(text.slice(0, COMPARED_LENGTH), 'NFKD').replace(/[\p{M}\p{Cf}]/gu, '')
  return plain.toLowerCase().match(WORD) ?? []
}

function phrasesOf(words: string[], span: number): Set<string> {
  const phrases = new Set<string>()
  for (let end = span; end <= words.length; end++) phrases.add(words.slice(end - span, end).join(' '))
  return phrases
}

function countShared(a: Set<string>, b: Set<string>): number {
  let count = 0
  for (const phrase of a) if (b.has(phrase)) count++
  return count
}
