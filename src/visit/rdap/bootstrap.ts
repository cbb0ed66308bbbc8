import { isListed } from '../guard.ts'
import { field, listOf } from './answer.ts'

export const BOOTSTRAP_BASE = 'https://data.iana.org/rdap/'

/** The server that one of IANA's bootstrap files names for a domain or an address. The longest match wins. */
export function serverFor(bootstrap: unknown, subject: string): string | undefined {
  const matches = listOf(field(bootstrap, 'services')).flatMap((service) => {
    const [entries = [], bases = []] = listOf(service).map((list) =>
      listOf(list).filter((item) => typeof item === 'string'),
    )
    return entries
      .filter((entry) => subject.endsWith(`.${entry}`) || isListed(subject, entry))
      .map((entry) => ({ length: Number(entry.split('/')[1] ?? entry.length), bases }))
  })
  const bases = matches.sort((a, b) => b.length - a.length)[0]?.bases
  return bases?.find((base) => base.startsWith('https:')) ?? bases?.[0]
}
