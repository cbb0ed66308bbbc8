import { availableParallelism } from 'node:os'
import { extname } from 'node:path'
import pLimit from 'p-limit'
import type { Tinypool } from 'tinypool'
import type { judge } from '../../rules/judge.ts'
import type { Case } from '../../rules/judgement.ts'
import { formatDuration } from '../../watchlist/duration.ts'

export type Judges = { judge: typeof judge; close(): Promise<void> }

const MAX_WORKERS = 4
const HEAP_LIMIT_MB = 400
/** A very short network time-out must not make an ordinary page, or a worker's start, look too slow. */
const LEAST_DEADLINE_MS = 10_000

/** Pages are read in workers, which can be stopped when a page holds one too long or fills its memory. */
export function openJudges(
  timeoutMs: number,
  workers = Math.min(availableParallelism(), MAX_WORKERS),
): Judges {
  if (workers === 0) {
    return {
      judge: async (theCase) => (await import('../../rules/judge.ts')).judge(theCase),
      close: async () => {},
    }
  }
  const deadlineMs = Math.max(timeoutMs, LEAST_DEADLINE_MS)
  // The deadline starts inside the limit, so time in our own queue is not held against the site.
  const whenFree = pLimit(workers)
  let pool: Promise<Tinypool> | undefined
  const attempt: typeof judge = (theCase) =>
    whenFree(async () => {
      pool ??= startPool(workers)
      return (await pool).run(theCase, { signal: AbortSignal.timeout(deadlineMs) })
    })

  return {
    async judge(theCase) {
      try {
        return await attempt(theCase)
      } catch (error) {
        const { name, code } = error as NodeJS.ErrnoException
        if (name === 'AbortError') return attempt(unread(theCase, formatDuration(deadlineMs)))
        if (code === 'ERR_WORKER_OUT_OF_MEMORY')
          return attempt(unread(theCase, `${HEAP_LIMIT_MB} MB of memory`))
        throw error
      }
    },
    close: async () => (await pool)?.destroy(),
  }
}

async function startPool(workers: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool')
  return new Tinypool({
    // The Action runs the TypeScript source, and the CLI the built JavaScript.
    filename: new URL(`../../rules/judge${extname(import.meta.url)}`, import.meta.url).href,
    name: 'judge',
    minThreads: workers,
    maxThreads: workers,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: 64 },
  })
}

function unread(theCase: Case, limit: string): Case {
  const failure = { code: 'over-limit', message: `reading the page took more than ${limit}` } as const
  return { ...theCase, visits: theCase.visits.map((visit) => ({ ...visit, response: undefined, failure })) }
}
