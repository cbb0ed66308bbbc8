/** Hiding anything shorter would riddle every page with placeholders, and give the value away. */
const SHORTEST_SECRET = 4

type Finder = { pattern: RegExp; names: string[] }
const finders = new WeakMap<object, Finder | undefined>()

/** Puts `${NAME}` back wherever a secret's value shows, as it is or as a URL or page would encode it. */
export function hideSecrets(text: string, secrets: Record<string, string>): string {
  if (!finders.has(secrets)) finders.set(secrets, finderOf(secrets))
  const finder = finders.get(secrets)
  if (!finder) return text
  return text.replace(finder.pattern, (_, ...groups: unknown[]) => {
    return `\${${finder.names[groups.findIndex((group) => group !== undefined)]}}`
  })
}

function finderOf(secrets: Record<string, string>): Finder | undefined {
  const spellings = Object.entries(secrets)
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .flatMap(([name, value]) => [`\${${name}}`, ...spellingsOf(value)].map((text) => ({ name, text })))
    .sort((a, b) => b.text.length - a.text.length)
  if (spellings.length === 0) return undefined
  const groups = spellings.map(({ text }) => `(${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`)
  // Letter case is ignored because host names and percent escapes change theirs on the way.
  return { pattern: new RegExp(groups.join('|'), 'gi'), names: spellings.map(({ name }) => name) }
}

function spellingsOf(value: string): Set<string> {
  const address = new URL('https://host.invalid/')
  address.search = `?${value}`
  address.pathname = `/${value}`
  const asUrlParts = [address.search.slice(1), address.pathname.slice(1)]
  return new Set([
    value,
    encodeURIComponent(value),
    encodeURI(value),
    new URLSearchParams({ '': value }).toString().slice(1),
    JSON.stringify(value).slice(1, -1),
    value.replaceAll('&', '&amp;'),
    ...asUrlParts.filter((part) => part.length >= value.length),
  ])
}
