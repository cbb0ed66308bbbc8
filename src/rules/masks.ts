import type { Mask } from '../page/page.ts'
import { daysBetween, RENEWAL_DAYS } from './ages.ts'
import type { Tally } from './judgement.ts'

/** The region of a title that differs on every look. */
export const TITLE_REGION = 'title'

/** A region that rotates among a few values can look still by chance, so it gets a week of tries. */
const LAPSE_DAYS = 2 * RENEWAL_DAYS
const MOST_MASKS = 20

/** The masks in force, and when each region was last seen to be volatile. */
export type Masking = { masks: Mask[]; seen: Tally['masks'] }

/** Some mask has to prove, by a second look, that it is still needed. */
export function masksAreDue(masking: Masking, at: string): boolean {
  return masking.masks.some((mask) => ageOf(mask, masking, at) >= RENEWAL_DAYS)
}

/** `volatile` holds the regions that two looks have just shown to be so. */
export function reviseMasks(masking: Masking, volatile: string[], at: string): Masking {
  const seen = { ...masking.seen }
  const masks: Mask[] = []
  for (const mask of masking.masks) {
    const age = ageOf(mask, masking, at)
    if (volatile.includes(mask.region)) {
      if (age >= RENEWAL_DAYS) seen[mask.region] = at
    } else if (age >= LAPSE_DAYS) {
      delete seen[mask.region]
      continue
    }
    masks.push(mask)
  }
  for (const region of volatile) {
    // A region that is remembered and has no mask was unmasked by a person.
    if (region in seen || masks.length >= MOST_MASKS || masks.some((mask) => mask.region === region)) continue
    masks.push({ region, since: at })
    seen[region] = at
  }
  return { masks, seen }
}

/** Masks belong to a page, and go when the site changes state. A person's refusals stay. */
export function dropMasks({ masks, seen = {} }: Masking): Masking {
  const refused = Object.entries(seen).filter(([region]) => !masks.some((mask) => mask.region === region))
  return { masks: [], seen: Object.fromEntries(refused) }
}

function ageOf(mask: Mask, { seen }: Masking, at: string): number {
  return daysBetween(seen?.[mask.region] ?? mask.since, at)
}
