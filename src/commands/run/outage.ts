import type { Trouble } from '../../alerts/alert.ts'
import { type Ledger, notesOf } from '../../archive/ledger.ts'
import type { Outcome } from './outcome.ts'

const LEAST_HOSTS = 10

/** When most hosts that answered last time fall silent together, the fault is far likelier ours than theirs. */
export function findOutage(outcomes: Outcome[], ledger: Ledger): Trouble | undefined {
  const answeredBefore = new Set<string>()
  const answerNow = new Set<string>()
  for (const { url, notes } of outcomes) {
    const before = notesOf(ledger, url)
    if (!before.visitedAt || before.silent) continue
    const origin = url.split('/', 3).join('/')
    answeredBefore.add(origin)
    if (!notes.silent) answerNow.add(origin)
  }
  const failed = answeredBefore.size - answerNow.size
  if (answeredBefore.size < LEAST_HOSTS || failed <= answerNow.size) return undefined
  return {
    key: 'outage',
    message:
      `${failed} of the ${answeredBefore.size} hosts that answered last time failed at once, so the monitor's ` +
      'own network or DNS is probably at fault. Those failures count for nothing, and the sites stay due.',
  }
}
