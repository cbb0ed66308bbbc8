import { couldNotSee } from '../page/page.ts'
import { rereadPage } from '../page/read.ts'
import type { Site } from '../watchlist/site.ts'
import { assess } from './assess.ts'
import { readBefore } from './before.ts'
import type { Judgement, Tally } from './judgement.ts'
import { completeLook, type Look } from './look.ts'
import { FAILURES_THAT_COUNT } from './scene.ts'
import type { Snapshot } from './snapshot.ts'

type Replayed = { site: Site; stored?: Snapshot; tally: Tally; version: Snapshot }

/** Judges an archived version as if it were the visit. It was believed at the time, so it gets no second look. */
export async function judgeStored(replayed: Replayed): Promise<Judgement> {
  const { stored, version } = replayed
  const { seenAt, state, masks } = version.features
  const { takedown } = replayed.site
  const requested = takedown.requested && takedown.requested <= seenAt ? takedown.requested : undefined
  const site = { ...replayed.site, takedown: { ...takedown, requested } }
  // Not being able to see is stored only once it counts.
  const tally = couldNotSee(state) ? { ...replayed.tally, failures: FAILURES_THAT_COUNT } : replayed.tally
  const before = stored && (await readBefore(stored, site))
  const look = await lookOf(version, site)
  const { judgement } = await assess({ site, look, before, tally, masking: { masks, seen: undefined } })
  return { ...judgement, wantsSecondLook: false }
}

async function lookOf({ features, page }: Snapshot, site: Site): Promise<Look> {
  const { seenAt: at, state, reason, status, dns, certificate, registration } = features
  const seen = { at, state, reason, status, dns, certificate, registration }
  // Such a version carries the page of an earlier one.
  if (!page || features.pageState) return completeLook({ ...seen, redirects: [] }, site)
  const { finalUrl, redirects, signals, favicon } = features
  const bodyHash = site.reading.compare === 'exact' ? features.bodyHash : undefined
  const copied = site.judging.brands
    .flatMap(({ official }) => official)
    .filter((url) => features.copies?.includes(url))
  const copies = Object.fromEntries(copied.map((url) => [url, []]))
  return completeLook(
    { ...seen, finalUrl, redirects, signals, favicon, bodyHash, copies, page: await rereadPage(page, site) },
    site,
  )
}
