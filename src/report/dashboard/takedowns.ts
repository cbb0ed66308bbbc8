import type { Version } from '../../archive/history/versions.ts'
import type { Features, TakedownProgress } from '../../rules/snapshot.ts'
import type { TakedownRow } from './model.ts'

/** Those that need chasing come first. */
const STATUSES: TakedownRow['status'][] = ['relapsed', 'waiting', 'confirming', 'removed']

export function takedownRow(
  requested: string,
  current: Features | undefined,
  versions: Version[],
): TakedownRow {
  // Progress on an earlier request says nothing about this one.
  const progressOf = (features?: Features): TakedownProgress | undefined =>
    features?.takedown?.requested === requested ? features.takedown : undefined
  const progress = progressOf(current)
  const removal = versions.map(({ features }) => progressOf(features)).find((each) => each?.confirmedAt)
  const removedAt = removal?.goneSince ?? removal?.confirmedAt
  return {
    status: statusOf(progress),
    requested,
    removalMs:
      removedAt === undefined ? undefined : Math.max(0, Date.parse(removedAt) - Date.parse(requested)),
    relapses: progress?.relapses ?? [],
  }
}

function statusOf(progress: TakedownProgress | undefined): TakedownRow['status'] {
  if (progress?.confirmedAt) return 'removed'
  if (progress?.goneSince) return 'confirming'
  return progress?.relapses.length ? 'relapsed' : 'waiting'
}

export function byNeed(a: TakedownRow, b: TakedownRow): number {
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.requested.localeCompare(b.requested)
}

export function medianRemovalMs(takedowns: TakedownRow[]): number | undefined {
  const times = takedowns.flatMap(({ removalMs }) => removalMs ?? []).sort((a, b) => a - b)
  const [lower, upper] = [times[(times.length - 1) >> 1], times[times.length >> 1]]
  return lower === undefined || upper === undefined ? undefined : (lower + upper) / 2
}
