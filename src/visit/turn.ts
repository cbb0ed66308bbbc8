import type { Share } from './room.ts'
import type { StandAside } from './schedule.ts'

/**
 * A site's time in the schedule, from its first look to the end of the work on it. The first look's
 * body stays in memory all that time, so it keeps its room. Sites that wait for room hold slots,
 * connections and tabs, so whoever has room must never queue for one of those.
 */
export type Turn = {
  signal: AbortSignal | undefined
  standAside: StandAside
  firstLook?: Share
  laterLook?: Share
}
