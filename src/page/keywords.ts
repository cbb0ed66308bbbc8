import { domainToUnicode } from 'node:url'
import { parsePattern } from '../watchlist/pattern.ts'
import { hostOf } from '../watchlist/site-url.ts'
import { fold, foldLetters, foldSpaces, latinise, lookAlikesOf } from './look-alikes.ts'
import { registrableDomain } from './registrable-domain.ts'
import { matchPattern } from './user-pattern.ts'

/** `inWords` is for a brand's terms, which also match in "AcmeOutlet". */
export type Finder = (keyword: string, options?: { inWords: boolean }) => boolean

/** Scripts that do not set words apart with spaces, or that join particles to them. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u
const LETTER = /\p{L}/u

/** Prepares a text once, for any number of keywords. */
export function finderIn(text: string): Finder {
  let folded: string | undefined
  return (keyword, options) => {
    // Spaces are left as they are, since a phrase can allow for them without another pass.
    folded ??= foldLetters(text)
    const pattern = parsePattern(keyword)
    if (!pattern) return holdsPhrase(folded, fold(keyword).trim(), options?.inWords ?? false)
    const caseless = new RegExp(pattern, `${pattern.flags.replace(/[gi]/g, '')}i`)
    return matchPattern(caseless, text) || matchPattern(caseless, latinise(foldSpaces(folded)))
  }
}

/** Takes out the site's host name and its domain, in ASCII and as a browser shows them. */
export function withoutOwnHost(text: string, url: string): string {
  const host = hostOf(url)
  const names = [host, registrableDomain(host)].flatMap((name) => [name, domainToUnicode(name)])
  const dotted = [...new Set(names)].filter((name) => name.includes('.'))
  const anyName = dotted.map(literally).join('|')
  // The bare names are found several times faster, and many pages hold none.
  if (dotted.length === 0 || !new RegExp(anyName, 'i').test(text)) return text
  const ownName = `(?<![a-z0-9-])(?:www\\.)?(?:${anyName})(?::\\d+)?(?![a-z0-9-])`
  return text.replace(new RegExp(ownName, 'gi'), '\ufffc')
}

function holdsPhrase(text: string, phrase: string, inWords: boolean): boolean {
  if (phrase === '') return false
  const pieces = [...phrase].map((char) => {
    if (char === ' ') return inWords ? '(?:\\s+|[_-])?' : '\\s+'
    const lookAlikes = lookAlikesOf(char)
    return lookAlikes ? `[${lookAlikes}]` : literally(char)
  })
  const pattern = new RegExp(pieces.join(''), 'g')
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [start, end] = [found.index, pattern.lastIndex]
    const whole = inWords || !(splitsWord(text, start) || splitsWord(text, end))
    // Digits pass for letters in a word, but a number is not a word.
    if (whole && LETTER.test(found[0]) === LETTER.test(phrase)) return true
    pattern.lastIndex = start + 1
  }
  return false
}

function splitsWord(text: string, at: number): boolean {
  const sides = [text.charAt(at - 1), text.charAt(at)]
  return sides.every((char) => WORD_CHARACTER.test(char) && !UNSPACED.test(char))
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
