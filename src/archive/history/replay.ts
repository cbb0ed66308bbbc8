import { LimitError } from '../../page/limit-error.ts'
import { replayerOf } from '../../rules/replay.ts'
import type { Snapshot } from '../../rules/snapshot.ts'
import type { Site } from '../../watchlist/site.ts'
import type { Archive } from '../archive.ts'
import { alertReasons, type Reason } from './alerted.ts'
import { type ReplayLimit, replayLimits } from './replay-limits.ts'
import { readVersion, siteHistories, type Version } from './versions.ts'

/** A version that alerted then, would alert today, or both. */
export type ReplayedAlert = { url: string; at: string; commit: string; was: Reason[]; would: Reason[] }

export type Replay = {
  /** How many versions were judged, and how many `maxVersions` left out. */
  versions: number
  skippedVersions: number
  /** Oldest first. */
  alerts: ReplayedAlert[]
  limits: ReplayLimit[]
  /** Sites whose replay stopped at a version that could not be judged. */
  failures: { url: string; message: string }[]
}

export type ReplayBounds = { since?: Date; maxVersions?: number }

/** The least that is worth giving a site when `maxVersions` has to be shared out. */
const LEAST_SHARE = 5
/** Enough to save most of the waiting for git, and few enough to hold in memory. */
const VERSIONS_AT_ONCE = 16

/** Judges stored versions with the sites' settings as given. It makes no request and writes nothing. */
export async function replayHistory(
  archive: Archive,
  sites: Site[],
  { since, maxVersions = Infinity }: ReplayBounds = {},
): Promise<Replay> {
  const replay: Replay = {
    versions: 0,
    skippedVersions: 0,
    alerts: [],
    limits: replayLimits(sites),
    failures: [],
  }
  const byUrl = new Map(sites.map((site) => [site.url, site]))
  let sitesLeft = sites.length
  for await (const { url, versions } of siteHistories(archive, [...byUrl.keys()])) {
    const room = maxVersions - replay.versions
    const share = Math.min(room, Math.max(LEAST_SHARE, Math.floor(room / sitesLeft--)))
    const inPeriod = versions.filter(({ features }) => !since || new Date(features.seenAt) >= since).length
    const count = Math.min(inPeriod, share)
    replay.skippedVersions += inPeriod - count
    const site = byUrl.get(url)
    if (!site || count === 0) continue
    try {
      await replaySite(archive, site, versions.at(-count - 1), versions.slice(-count), replay)
    } catch (error) {
      if (!(error instanceof LimitError)) throw error
      replay.failures.push({ url, message: error.message })
    }
  }
  replay.alerts.sort((a, b) => a.at.localeCompare(b.at) || a.url.localeCompare(b.url))
  return replay
}

async function replaySite(
  archive: Archive,
  site: Site,
  earlier: Version | undefined,
  versions: Version[],
  replay: Replay,
): Promise<void> {
  const judgeNext = replayerOf(site)
  for await (const [version, snapshot] of withSnapshots(
    archive,
    earlier ? [earlier, ...versions] : versions,
  )) {
    const judgement = await judgeNext(snapshot)
    // The version before the slice is judged only to give the first one something to differ from.
    if (version === earlier) continue
    replay.versions++
    const { commit, features } = version
    const [was, would] = [alertReasons(features.change), alertReasons(judgement)]
    if (was.length + would.length > 0)
      replay.alerts.push({ url: site.url, at: features.seenAt, commit, was, would })
  }
}

async function* withSnapshots(archive: Archive, versions: Version[]): AsyncGenerator<[Version, Snapshot]> {
  for (let start = 0; start < versions.length; start += VERSIONS_AT_ONCE) {
    const batch = versions.slice(start, start + VERSIONS_AT_ONCE)
    yield* await Promise.all(
      batch.map(
        async (version): Promise<[Version, Snapshot]> => [version, await readVersion(archive, version)],
      ),
    )
  }
}
