import { formatDuration } from '../../watchlist/duration.ts'
import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { clockStartOf } from '../takedown.ts'

/** `takedown-confirmed`, `takedown-overdue` and `takedown-relapse`. */
export function takedownFindings({ site, look, seen, takedown }: Scene): Finding[] {
  if (!takedown?.event) return []
  const { event, progress, proof } = takedown
  const start = progress.relapses.length > 0 ? 'its relapse' : `the request of ${progress.requested}`
  switch (event) {
    case 'confirmed': {
      // Measured to the first of the two visits, which is stored, so a retry words it the same.
      const taken = Date.parse(progress.goneSince ?? look.at) - Date.parse(clockStartOf(progress))
      const summary = `Takedown confirmed, ${formatDuration(Math.max(0, taken))} after ${start}: ${proof}`
      return [{ rule: 'takedown-confirmed', severity: 'medium', summary }]
    }
    case 'overdue': {
      const wait = formatDuration(site.takedown.remindAfterMs)
      const summary = `${seen ? 'Still up' : 'Not seen to be gone'} more than ${wait} after ${start}`
      return [{ rule: 'takedown-overdue', severity: 'medium', summary }]
    }
    case 'relapse':
      return [{ rule: 'takedown-relapse', severity: 'high', summary: 'Back after a confirmed takedown' }]
  }
}
