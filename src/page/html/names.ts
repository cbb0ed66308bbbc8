/** The name of a tag or an attribute. */
export type Name = {
  /** In lower case. */
  name: string
  /** It can be written back as the name of an attribute. */
  sound: boolean
  opensRawText: boolean
}

const SOUND = /^[^"'<=\p{Cc}]+$/u
/** The tokeniser takes an initial `t` and `x` for one another. */
const OPENS_RAW_TEXT = /^(?:script|style|[tx](?:extarea|mp))$/i
/** Only a hostile page has more. */
const MOST_KEPT = 2000

/** Works out each name of a page once. */
export function nameReader(html: string): (start: number, end: number) => Name {
  const names = new Map<string, Name>()
  return (start, end) => {
    const served = html.slice(start, end)
    const known = names.get(served)
    if (known) return known
    const isKept = names.size < MOST_KEPT
    const name = isKept ? interned(served.toLowerCase()) : served.toLowerCase()
    const found = { name, sound: SOUND.test(name), opensRawText: OPENS_RAW_TEXT.test(served) }
    if (isKept) names.set(served, found)
    return found
  }
}

/** The engine's one copy of a key is compared by its address, which makes every later look-up quicker. */
export function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string
}
