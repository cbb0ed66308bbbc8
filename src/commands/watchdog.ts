import { LimitError } from '../page/limit-error.ts'
import { formatDuration } from '../watchlist/duration.ts'

export type Allowance = {
  /** Of processor time, so that a busy machine does not make a page look slow. */
  ms: number
  /** For a task that fills buffers, which a thread's heap limit does not count. Only one may run at a time. */
  watchMemory?: boolean
}

/** A very short network time-out must not make an ordinary page, or a worker's start, look too slow. */
export const LEAST_READING_MS = 10_000

const STEP_MS = 50
/** A task that waits for ever uses no processor, and must end all the same. */
const LEAST_SHARE = 0.25
const MB = 1024 * 1024
/** Only the whole process can be measured, so a task is blamed when it is large and has just grown. */
const LARGE_PROCESS = 550 * MB
const SUSPECT_GROWTH = 150 * MB

let runningTasks = 0

/** Stops another thread's task through its signal, and throws LimitError, when it passes its allowance. */
export async function withWatchdog<Result>(
  { ms, watchMemory }: Allowance,
  task: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController()
  const usedMs = startMeter()
  const mostMemory = watchMemory && Math.max(LARGE_PROCESS, process.memoryUsage.rss() + SUSPECT_GROWTH)
  const timer = setInterval(() => {
    if (usedMs() > ms) stop.abort(`more than ${formatDuration(ms)}`)
    else if (mostMemory && process.memoryUsage.rss() > mostMemory) stop.abort('too much memory')
  }, STEP_MS)
  runningTasks++
  try {
    return await task(stop.signal)
  } catch (error) {
    const outOfHeap = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY'
    if (!outOfHeap && !stop.signal.aborted) throw error
    throw new LimitError(`reading the page took ${stop.signal.reason ?? 'too much memory'}`)
  } finally {
    runningTasks--
    clearInterval(timer)
  }
}

/** Node 20 cannot time one thread, so a task is charged an equal share of what the process used. */
function startMeter(): () => number {
  let [lastWall, lastProcessor, used] = [performance.now(), processorMs(), 0]
  return () => {
    const [wall, processor] = [performance.now(), processorMs()]
    const elapsed = wall - lastWall
    const share = (processor - lastProcessor) / runningTasks
    used += Math.min(elapsed, Math.max(share, elapsed * LEAST_SHARE))
    lastWall = wall
    lastProcessor = processor
    return used
  }
}

function processorMs(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}
