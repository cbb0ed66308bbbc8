import type { Mask, Page } from '../page/page.ts'
import { pick, viewOf } from '../page/view.ts'
import { findVolatileRegions } from '../page/volatile.ts'
import type { Site } from '../watchlist/site.ts'
import type { Look } from './look.ts'
import { type Masking, masksAreDue, reviseMasks, TITLE_REGION } from './masks.ts'
import type { Sight } from './scene.ts'

/** The masks after two looks that saw the same state: new ones, renewed ones, and less those that lapse. */
export async function learnMasks(sight: Omit<Sight, 'look'>, first: Look, second: Look): Promise<Masking> {
  const { site, before, masking } = sight
  const { state, page, at, official } = first
  const compared =
    (state === 'live' || state === 'placeholder') && !official && site.reading.compare !== 'exact'
  if (!compared || before?.pageState !== state || !before.page || !page || !second.page) return masking

  const volatile = new Set<string>()
  for (const region of await findVolatileRegions(before.page, page, second.page)) {
    const [[one], [two]] = [await pick(page, region), await pick(second.page, region)]
    // Markup is quiet already, and a mask on a signed link would hide its move to another host.
    if (site.reading.compare !== 'html' && one?.text === two?.text) continue
    // To mask all that the user selected would be to stop watching.
    const { text } = await viewOf(page, site.reading, [{ region, since: at }])
    if (/[\p{L}\p{N}]/u.test(text)) volatile.add(region)
  }
  const titles = new Set([before.title, first.title, second.title])
  if (page.kind === 'html' && titles.size === 3) volatile.add(TITLE_REGION)

  for (const mask of masksAreDue(masking, at) ? masking.masks : []) {
    const needed =
      mask.region === TITLE_REGION
        ? first.title !== second.title
        : await hidesDifference(mask, masking.masks, [page, second.page], site)
    if (needed) volatile.add(mask.region)
  }
  return reviseMasks(masking, [...volatile], at)
}

/** To be renewed, a mask need only be what makes the two looks agree. */
async function hidesDifference(
  mask: Mask,
  masks: Mask[],
  [one, two]: [Page, Page],
  site: Site,
): Promise<boolean> {
  const agreeUnder = async (some: Mask[]): Promise<boolean> =>
    (await viewOf(one, site.reading, some)).markup === (await viewOf(two, site.reading, some)).markup
  return (await agreeUnder(masks)) && !(await agreeUnder(masks.filter((other) => other !== mask)))
}
