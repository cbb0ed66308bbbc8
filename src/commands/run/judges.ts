import pLimit from 'p-limit'
import { LimitError } from '../../page/limit-error.ts'
import type { judge } from '../../rules/judge.ts'
import type { Case } from '../../rules/judgement.ts'
import type { Snapshot } from '../../rules/snapshot.ts'
import { overLimit, type Visit } from '../../visit/visit.ts'
import { openPdfReader } from '../pdf-reader.ts'
import { LEAST_READING_MS, readingMs } from '../watchdog.ts'
import { openWorkers, type Workers } from '../workers.ts'

/** The stored page is read when it is needed, so that a waiting site holds none. */
export type OpenCase = Omit<Case, 'stored'> & { readStored(): Promise<Snapshot | undefined> }

type Judged = Awaited<ReturnType<typeof judge>>

export type Judge = (theCase: OpenCase) => Promise<Judged>

export type Judges = Pick<Workers, 'warmUp' | 'close'> & { judge: Judge }

const LARGE_PAGE_SIZE = 1024 * 1024
const LEAST_FIRST_PART = 32 * 1024

/** Large pages take turns in a thread of their own: only one heap grows to fit them, and no other page waits. */
export function openJudges(threads: number | undefined, timeoutMs: number): Judges {
  const ms = readingMs(timeoutMs)
  const ordinary = openWorkers(threads)
  const large = threads === 0 ? ordinary : openWorkers(1)
  const pdfs = openPdfReader(threads, ms)
  const inTurn = pLimit(1)

  const unlessLarge = async ({ readStored, ...rest }: OpenCase): Promise<Judged | undefined> => {
    if (rest.visits.some(bringsLargePage)) return undefined
    const stored = await readStored()
    if (holdsLargePage(stored)) return undefined
    return judgeWithin(ms, ordinary, { ...rest, stored })
  }
  const asLarge: Judge = ({ readStored, ...rest }) =>
    inTurn(async () => judgeWithin(ms, large, { ...rest, stored: await readStored() }))

  return {
    async judge(open) {
      const theCase = { ...open, visits: await Promise.all(open.visits.map(pdfs.withText)) }
      return (await unlessLarge(theCase)) ?? asLarge(theCase)
    },
    warmUp: ordinary.warmUp,
    close: async () => void (await Promise.all([ordinary.close(), large.close(), pdfs.close()])),
  }
}

function isLarge(content: string | Uint8Array = ''): boolean {
  return content.length > LARGE_PAGE_SIZE
}

function holdsLargePage(stored?: Snapshot): boolean {
  return isLarge(stored?.page?.markup) || isLarge(stored?.page?.source)
}

function bringsLargePage({ response }: Visit): boolean {
  return isLarge(response?.body) || isLarge(response?.pdf?.text)
}

/** A case that holds its worker too long, or fills its memory, is judged on less of its pages. */
export async function judgeWithin(ms: number, workers: Workers, theCase: Case): Promise<Judged> {
  try {
    return await workers.run('judge', theCase, ms)
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
    for (const visits of lesserVisits(theCase, error.message)) {
      try {
        return await workers.run('judge', { ...theCase, visits, hurried: true }, LEAST_READING_MS)
      } catch (again) {
        if (!(again instanceof LimitError)) throw again
      }
    }
    throw error
  }
}

/** Padding must not hide a page, whether it is served now or was stored before it. */
function lesserVisits({ visits, stored }: Case, limit: string): Visit[][] {
  const failure = overLimit(limit)
  const refused = (keep: (visit: Visit) => Visit['response']): Visit[] =>
    visits.map((visit) => (visit.response ? { ...visit, response: keep(visit), failure } : visit))
  const storedIsToBlame = holdsLargePage(stored) && !visits.some(bringsLargePage)
  return [...(storedIsToBlame ? [visits] : []), refused(firstPartOf), refused(() => undefined)]
}

/** Short enough to cost far less than the whole did. A part of a PDF is no document. */
function firstPartOf({ response }: Visit): Visit['response'] {
  if (!response || response.pdf) return undefined
  return {
    ...response,
    body: response.body.subarray(0, Math.max(LEAST_FIRST_PART, response.body.length / 16)),
  }
}
