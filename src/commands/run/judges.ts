import pLimit from 'p-limit'
import type { judge } from '../../rules/judge.ts'
import type { Case } from '../../rules/judgement.ts'
import type { Snapshot } from '../../rules/snapshot.ts'
import { formatDuration } from '../../watchlist/duration.ts'
import { HEAP_LIMIT_MB, openWorkers, type Workers } from '../workers.ts'

/** The stored page is read when it is needed, so that a waiting site holds none. */
export type OpenCase = Omit<Case, 'stored'> & { readStored(): Promise<Snapshot | undefined> }

type Judged = Awaited<ReturnType<typeof judge>>

export type Judge = (theCase: OpenCase) => Promise<Judged>

export type Judges = Pick<Workers, 'warmUp' | 'close'> & { judge: Judge }

/** A very short network time-out must not make an ordinary page, or a worker's start, look too slow. */
const LEAST_DEADLINE_MS = 10_000
const LARGE_PAGE_SIZE = 1024 * 1024

/** Large pages take turns in a thread of their own: only one heap grows to fit them, and no other page waits. */
export function openJudges(threads: number | undefined, timeoutMs: number): Judges {
  const deadlineMs = Math.max(timeoutMs, LEAST_DEADLINE_MS)
  const ordinary = openWorkers(threads)
  const large = threads === 0 ? ordinary : openWorkers(1)
  const inTurn = pLimit(1)

  const unlessLarge = async ({ readStored, ...rest }: OpenCase): Promise<Judged | undefined> => {
    if (rest.visits.some(({ response }) => isLarge(response?.body))) return undefined
    const stored = await readStored()
    if (isLarge(stored?.page?.markup) || isLarge(stored?.page?.source)) return undefined
    return judgeWithin(deadlineMs, ordinary, { ...rest, stored })
  }
  const asLarge: Judge = ({ readStored, ...rest }) =>
    inTurn(async () => judgeWithin(deadlineMs, large, { ...rest, stored: await readStored() }))

  return {
    judge: async (theCase) => (await unlessLarge(theCase)) ?? asLarge(theCase),
    warmUp: ordinary.warmUp,
    close: async () => void (await Promise.all([ordinary.close(), large.close()])),
  }
}

function isLarge(content: string | Uint8Array = ''): boolean {
  return content.length > LARGE_PAGE_SIZE
}

/** A page that holds its worker too long, or fills its memory, is judged as over a limit. */
async function judgeWithin(deadlineMs: number, workers: Workers, theCase: Case): Promise<Judged> {
  const attempt = (attempted: Case): Promise<Judged> => workers.run('judge', attempted, deadlineMs)
  try {
    return await attempt(theCase)
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException
    if (name === 'AbortError') return attempt(unread(theCase, formatDuration(deadlineMs)))
    if (code === 'ERR_WORKER_OUT_OF_MEMORY') return attempt(unread(theCase, `${HEAP_LIMIT_MB} MB of memory`))
    throw error
  }
}

function unread(theCase: Case, limit: string): Case {
  const failure = { code: 'over-limit', message: `reading the page took more than ${limit}` } as const
  return { ...theCase, visits: theCase.visits.map((visit) => ({ ...visit, response: undefined, failure })) }
}
