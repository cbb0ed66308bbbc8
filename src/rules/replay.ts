import { couldNotSee, type Page, type StoredPage } from '../page/page.ts'
import { rereadPage } from '../page/read.ts'
import { remembering } from '../page/remember.ts'
import type { Site } from '../watchlist/site.ts'
import { assess } from './assess.ts'
import { readBefore } from './before.ts'
import type { Judgement, Tally } from './judgement.ts'
import { completeLook, type Look } from './look.ts'
import { FAILURES_THAT_COUNT } from './scene.ts'
import type { Change, Snapshot } from './snapshot.ts'

type Replayed = { site: Site; stored?: Snapshot; tally: Tally; version: Snapshot }
type Reread = (page: StoredPage) => Promise<Page>

/** Gives a function that judges one site's archived versions, oldest first, each against those before it. */
export function replayerOf(site: Site): (version: Snapshot) => Promise<Pick<Change, 'findings'>> {
  const reread = remembering((page: StoredPage) => rereadPage(page, site), readsAlike)
  let stored: Snapshot | undefined
  let tally: Tally = {}
  return async (version) => {
    const judgement = await judgeStored({ site, stored, tally, version }, reread)
    stored = judgement.snapshot ?? stored
    tally = judgement.tally
    return judgement.change
  }
}

function readsAlike(a: StoredPage, b: StoredPage): boolean {
  return a.kind === b.kind && a.markup === b.markup && a.source === b.source
}

/** Judges an archived version as if it were the visit. It was believed at the time, so it gets no second look. */
async function judgeStored(replayed: Replayed, reread: Reread): Promise<Judgement> {
  const { stored, version } = replayed
  const { seenAt, state, masks } = version.features
  const { takedown } = replayed.site
  const requested = takedown.requested && takedown.requested <= seenAt ? takedown.requested : undefined
  const site = { ...replayed.site, takedown: { ...takedown, requested } }
  // Not being able to see is stored only once it counts.
  const tally = couldNotSee(state) ? { ...replayed.tally, failures: FAILURES_THAT_COUNT } : replayed.tally
  const before = stored && (await readBefore(stored, site, reread))
  const look = await lookOf(version, site, reread)
  const masking = { masks, seen: undefined }
  const { judgement } = await assess({ site, look, before, tally, masking, brief: true })
  return judgement
}

async function lookOf({ features, page }: Snapshot, site: Site, reread: Reread): Promise<Look> {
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
    { ...seen, finalUrl, redirects, signals, favicon, bodyHash, copies, page: await reread(page) },
    site,
  )
}
