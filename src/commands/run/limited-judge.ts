import type { judge } from '../../rules/judge.ts'
import type { Case } from '../../rules/judgement.ts'
import { formatDuration } from '../../watchlist/duration.ts'
import { HEAP_LIMIT_MB, type Workers } from '../workers.ts'

export type Judge = typeof judge

/** A very short network time-out must not make an ordinary page, or a worker's start, look too slow. */
const LEAST_DEADLINE_MS = 10_000

/** A page that holds its worker too long, or fills its memory, is judged as over a limit. */
export function limitedJudge(workers: Workers, timeoutMs: number): Judge {
  const deadlineMs = Math.max(timeoutMs, LEAST_DEADLINE_MS)
  const attempt: Judge = (theCase) => workers.run('judge', theCase, deadlineMs)
  return async (theCase) => {
    try {
      return await attempt(theCase)
    } catch (error) {
      const { name, code } = error as NodeJS.ErrnoException
      if (name === 'AbortError') return attempt(unread(theCase, formatDuration(deadlineMs)))
      if (code === 'ERR_WORKER_OUT_OF_MEMORY')
        return attempt(unread(theCase, `${HEAP_LIMIT_MB} MB of memory`))
      throw error
    }
  }
}

function unread(theCase: Case, limit: string): Case {
  const failure = { code: 'over-limit', message: `reading the page took more than ${limit}` } as const
  return { ...theCase, visits: theCase.visits.map((visit) => ({ ...visit, response: undefined, failure })) }
}
