import { BadValue, quote } from './problem.ts'

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
)
const TIME_OF_DAY = /[t ]\d\d?:\d\d[\d:.]* ?(?:z|utc|[ap]m|[+-]\d\d:?\d\d)?$/
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /

/** A calendar day as YYYY-MM-DD, from any spelling that can mean only one day. */
export function parseDay(typed: string): string {
  const text = typed
    .slice(0, 80)
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(TIME_OF_DAY, '')
  const [year = 0, month = 0, day = 0] = partsOf(text, typed)
  const date = new Date(Date.UTC(year, month - 1, day))
  if (year < 1970 || date.getUTCFullYear() !== year || date.getUTCMonth() !== month - 1) {
    throw new BadValue(`${quote(typed)} is not a date; write the year, month and day, like 2026-12-01`)
  }
  return date.toISOString().slice(0, 10)
}

function partsOf(text: string, typed: string): number[] {
  const words = text
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .split(/[ ,./-]+/)
    .filter(Boolean)
  if (words.length !== 3) return []
  const [first = 0, second = 0, third = 0] = words.map((word) =>
    /^\d{1,4}$/.test(word) ? +word : monthOf(word),
  )
  if (first > 31) return [first, second, third]
  const named = words.findIndex((word) => monthOf(word) > 0)
  if (named === 0 || second > 12) return [third, first, second]
  // Nobody who separates with full stops puts the month first.
  if (named === 1 || first > 12 || first === second || text.includes('.')) return [third, second, first]
  throw new BadValue(`${quote(typed)} could be day or month first; write the year first, like 2026-12-01`)
}

function monthOf(word: string): number {
  return word.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(word)) + 1
}
