import pLimit from 'p-limit'
import { kindOf } from '../../page/formats/kind.ts'
import { LimitError } from '../../page/limit-error.ts'
import type { judge } from '../../rules/judge.ts'
import type { Case } from '../../rules/judgement.ts'
import type { Snapshot } from '../../rules/snapshot.ts'
import type { Visit } from '../../visit/visit.ts'
import { LEAST_READING_MS } from '../watchdog.ts'
import { openWorkers, type Workers } from '../workers.ts'

/** The stored page is read when it is needed, so that a waiting site holds none. */
export type OpenCase = Omit<Case, 'stored'> & { readStored(): Promise<Snapshot | undefined> }

type Judged = Awaited<ReturnType<typeof judge>>

export type Judge = (theCase: OpenCase) => Promise<Judged>

export type Judges = Pick<Workers, 'warmUp' | 'close'> & { judge: Judge }

const LARGE_PAGE_SIZE = 1024 * 1024
const LEAST_FIRST_PART = 32 * 1024

/**
 * Large pages and PDFs take turns in a thread of their own: only one heap grows to fit them, and no other
 * page waits.
 */
export function openJudges(threads: number | undefined, timeoutMs: number): Judges {
  const ms = Math.max(timeoutMs, LEAST_READING_MS)
  const ordinary = openWorkers(threads)
  const heavy = threads === 0 ? ordinary : openWorkers(1)
  const inTurn = pLimit(1)

  const unlessHeavy = async ({ readStored, ...rest }: OpenCase): Promise<Judged | undefined> => {
    if (rest.visits.some(isHeavy)) return undefined
    const stored = await readStored()
    if (holdsLargePage(stored)) return undefined
    return judgeWithin(ms, ordinary, { ...rest, stored })
  }
  const asHeavy: Judge = ({ readStored, ...rest }) =>
    inTurn(async () => judgeWithin(ms, heavy, { ...rest, stored: await readStored() }))

  return {
    judge: async (theCase) => (await unlessHeavy(theCase)) ?? asHeavy(theCase),
    warmUp: ordinary.warmUp,
    close: async () => void (await Promise.all([ordinary.close(), heavy.close()])),
  }
}

function isLarge(content: string | Uint8Array = ''): boolean {
  return content.length > LARGE_PAGE_SIZE
}

function holdsLargePage(stored?: Snapshot): boolean {
  return isLarge(stored?.page?.markup) || isLarge(stored?.page?.source)
}

function isHeavy(visit: Visit): boolean {
  return isLarge(visit.response?.body) || bringsPdf(visit)
}

function bringsPdf({ response }: Visit): boolean {
  return response !== undefined && kindOf(response) === 'pdf'
}

/** A case that holds its worker too long, or fills its memory, is judged on less of its pages. */
export async function judgeWithin(ms: number, workers: Workers, theCase: Case): Promise<Judged> {
  const attempt = (attempted: Case, allowedMs: number): Promise<Judged> =>
    workers.run('judge', attempted, { ms: allowedMs, watchMemory: attempted.visits.some(bringsPdf) })
  try {
    return await attempt(theCase, ms)
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
    for (const visits of lesserVisits(theCase, error.message)) {
      try {
        return await attempt({ ...theCase, visits, hurried: true }, LEAST_READING_MS)
      } catch (again) {
        if (!(again instanceof LimitError)) throw again
      }
    }
    throw error
  }
}

/** Padding must not hide a page, whether it is served now or was stored before it. */
function lesserVisits({ visits, stored }: Case, limit: string): Visit[][] {
  const failure = { code: 'over-limit', message: limit } as const
  const refused = (keep: (visit: Visit) => Visit['response']): Visit[] =>
    visits.map((visit) => (visit.response ? { ...visit, response: keep(visit), failure } : visit))
  const storedIsToBlame = holdsLargePage(stored) && !visits.some(isHeavy)
  return [...(storedIsToBlame ? [visits] : []), refused(firstPartOf), refused(() => undefined)]
}

/** Short enough to cost far less than the whole did. A part of a PDF is no document. */
function firstPartOf(visit: Visit): Visit['response'] {
  const { response } = visit
  if (!response || bringsPdf(visit)) return undefined
  return {
    ...response,
    body: response.body.subarray(0, Math.max(LEAST_FIRST_PART, response.body.length / 16)),
  }
}
