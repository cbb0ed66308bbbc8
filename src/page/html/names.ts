/** The name of a tag or an attribute. */
export type Name = {
  served: string
  /** In lower case. */
  name: string
  /** It can be written back as the name of an attribute. */
  sound: boolean
  opensRawText: boolean
}

const SOUND = /^[^"'<=\p{Cc}]+$/u
/** The tokeniser takes an initial `t` and `x` for one another. */
const OPENS_RAW_TEXT = /^(?:script|style|[tx](?:extarea|mp))$/i
const SLOTS = 1024
const LONGEST_KEPT = 40

/** Pages use the same few names, so each is worked out once and then known where it stands. */
const recent = new Array<Name | undefined>(SLOTS).fill(undefined)

export function nameAt(html: string, start: number, end: number): Name {
  let slot = 0
  for (let at = start; at < end; at++) slot = (slot * 31 + html.charCodeAt(at)) % SLOTS
  const known = recent[slot]
  if (known?.served.length === end - start && standsAt(html, start, known.served)) return known
  const served = interned(html.slice(start, end))
  const name = interned(served.toLowerCase())
  const found = {
    served,
    name,
    sound: SOUND.test(name) && !(name in {}),
    opensRawText: OPENS_RAW_TEXT.test(served),
  }
  if (served.length <= LONGEST_KEPT) recent[slot] = found
  return found
}

/** For a few characters, quicker than `startsWith`. */
function standsAt(html: string, start: number, text: string): boolean {
  for (let at = 0; at < text.length; at++)
    if (html.charCodeAt(start + at) !== text.charCodeAt(at)) return false
  return true
}

/** The engine's one copy of a key is compared at a glance, and does not keep its page in memory. */
export function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string
}
