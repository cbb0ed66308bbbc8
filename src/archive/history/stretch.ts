import { forgetAll } from '../../page/remember.ts'
import type { Tally } from '../../rules/judgement.ts'
import { replayVersions } from '../../rules/replay.ts'
import type { Change } from '../../rules/snapshot.ts'
import type { Site } from '../../watchlist/site.ts'
import { type PackedSnapshot, pack, unpack } from '../site-files.ts'

type Progress = { stored?: PackedSnapshot; tally: Tally }

/** Some of one site's versions, oldest first, and what its replay had come to before them. */
export type Stretch = { site: Site; versions: PackedSnapshot[]; progress: Progress }

/** `limit` says why the versions after those in `changes` could not be judged. */
export type JudgedStretch = { changes: Change[]; progress: Progress; limit?: string }

export async function judgeStretch({ site, versions, progress: start }: Stretch): Promise<JudgedStretch> {
  forgetAll()
  const { stored, tally, ...judged } = await replayVersions(site, versions.map(unpack), {
    stored: start.stored && unpack(start.stored),
    tally: start.tally,
  })
  return { ...judged, progress: { stored: stored && pack(stored), tally } }
}
