import { viewOf } from '../page/view.ts'
import { findVolatileRegions } from '../page/volatile.ts'
import { highestSeverity } from '../watchlist/severity.ts'
import { type Assessment, assess } from './assess.ts'
import type { Look } from './look.ts'
import { type Masking, masksAreDue, reviseMasks, TITLE_REGION } from './masks.ts'
import type { Sight } from './scene.ts'

/** Judges two looks of one run, and believes one of them. */
export async function weighLooks(sight: Omit<Sight, 'look'>, first: Look, second: Look): Promise<Assessment> {
  const alike = first.state === second.state
  const masking = alike ? await learnMasks(sight, first, second) : sight.masking
  const one = await assess({ ...sight, masking, look: first, otherLook: alike ? second : undefined })
  const two = await assess({ ...sight, masking, look: second, otherLook: alike ? first : undefined })
  if (!believesSecond(one, two)) return one
  const { judgement } = two
  const cancelled = one.judgement.story && !judgement.story
  const change = cancelled
    ? { ...judgement.change, quiet: 'a second look did not show the change' }
    : judgement.change
  return { ...two, judgement: { ...judgement, change, keptVisit: 1 } }
}

function believesSecond(one: Assessment, two: Assessment): boolean {
  const [first, second] = [one.scene, two.scene]
  // Kits show their payload once, so either look is enough.
  if (isHigh(one) || isHigh(two)) return (two.judgement.story?.rank ?? 0) > (one.judgement.story?.rank ?? 0)
  if (!first.seen || !second.seen) return second.seen
  const storedState = first.before?.features.state
  if (first.look.state !== second.look.state) return second.look.state === storedState
  const changed = ({ judgement, storesPage }: Assessment): boolean =>
    storesPage || judgement.story !== undefined
  return (changed(one) && !changed(two)) || (!!one.judgement.story && !two.judgement.story)
}

function isHigh({ judgement }: Assessment): boolean {
  return highestSeverity(judgement.findings) === 'high'
}

async function learnMasks(
  { site, before, masking }: Omit<Sight, 'look'>,
  first: Look,
  second: Look,
): Promise<Masking> {
  const { state, page, at } = first
  const watched =
    (state === 'live' || state === 'placeholder') && !first.official && site.reading.compare !== 'exact'
  if (!watched || before?.pageState !== state || !before.page || !page || !second.page) return masking

  const found =
    page.markup === second.page.markup ? [] : await findVolatileRegions(before.page, page, second.page)
  const volatile = new Set<string>()
  for (const region of found) {
    // To mask all that the user selected would be to stop watching.
    const { text } = await viewOf(page, site.reading, [{ region, since: at }])
    if (/[\p{L}\p{N}]/u.test(text)) volatile.add(region)
  }
  if (new Set([before.title, first.title, second.title]).size === 3) volatile.add(TITLE_REGION)

  // A mask that is due needs only to hide some difference between the two looks.
  for (const mask of masksAreDue(masking, at) ? masking.masks : []) {
    const others = masking.masks.filter((other) => other !== mask)
    const differs = async (masks: Masking['masks']): Promise<boolean> =>
      (await viewOf(page, site.reading, masks)).text !==
      (await viewOf(second.page ?? page, site.reading, masks)).text
    const needed =
      mask.region === TITLE_REGION
        ? first.title !== second.title
        : (await differs(others)) && !(await differs(masking.masks))
    if (needed) volatile.add(mask.region)
  }
  return reviseMasks(masking, [...volatile], at)
}
