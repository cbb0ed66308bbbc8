import type { Sighting } from './snapshot.ts'

type Seen = Omit<Sighting, 'keywords'> & { keywords: Record<string, boolean> }

/** A look or a stored version, in brief. */
export function sightingOf({ state, reason, status, finalUrl, title, keywords }: Seen): Sighting {
  return { state, reason, status, finalUrl, title, keywords: presentIn(keywords) }
}

export function presentIn(keywords: Record<string, boolean>): string[] {
  return Object.keys(keywords).filter((keyword) => keywords[keyword])
}
