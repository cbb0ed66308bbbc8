import { inNormalForm } from './normal-form.ts'

/** Each Latin letter, then the lower-case characters that pass for it in either case. */
const GROUPS = [
  'aаαɑᴀ',
  'bвβьʙƅ',
  'cсϲᴄ',
  'dԁᴅđ',
  'eеεᴇє',
  'fꜰƒ',
  'gɡɢԍ',
  'hһнηʜħ',
  'iіιıɪӏ',
  'jјϳᴊȷ',
  'kкκᴋ',
  'lӏıʟłǀ',
  'mмμᴍ',
  'nηνпոɴ',
  'oоοօᴏø',
  'pрρᴘ',
  'qԛզ',
  'rгʀ',
  'sѕꜱ',
  'tтτᴛ',
  'uυսμᴜ',
  'vνѵᴠ',
  'wԝѡωᴡ',
  'xхχ',
  'yуγυүʏ',
  'zζᴢ',
]
const DIGITS: Record<string, string> = { o: '0', l: '1', i: '1' }
const LATIN = new Map(GROUPS.toReversed().flatMap((group) => [...group].map((char) => [char, group[0]])))

/** Drops what a reader does not notice: case, accents, invisible characters and kinds of space or quote. */
export function fold(text: string): string {
  return foldSpaces(foldLetters(text))
}

export function foldSpaces(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ')
}

export function foldLetters(text: string): string {
  const bare = inNormalForm(text, 'NFKD').replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, '')
  return (
    inNormalForm(bare, 'NFC')
      // A capital I inside a word may stand for an l, so it becomes a character that passes for both.
      .replace(/I(?<=[a-z]I)/g, 'ı')
      .toLowerCase()
      .replaceAll('ß', 'ss')
      .replaceAll('ς', 'σ')
      .replace(/[‘’ʼ‐–]/g, (mark) => ('‐–'.includes(mark) ? '-' : "'"))
  )
}

/** Every character that can stand for a folded one, itself included; empty when it has no look-alike. */
export function lookAlikesOf(char: string): string {
  return GROUPS.filter((group) => group.includes(char)).join('') + (DIGITS[char] ?? '')
}

/** Folded text with look-alikes spelt in Latin letters. */
export function latinise(folded: string): string {
  return folded.replace(/[^ -~]/g, (char) => LATIN.get(char) ?? char)
}
