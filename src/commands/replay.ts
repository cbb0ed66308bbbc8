import { parseSince } from '../archive/history/moment.ts'
import { replayHistory } from '../archive/history/replay.ts'
import { renderReplay } from '../report/history/replay.ts'
import type { Context, ExitCode } from './context.ts'
import { chosenSites, withHistory } from './open-history.ts'

type ReplayOptions = { watchlist?: string; since?: string; only?: string; json?: boolean }

export async function replayCommand(options: ReplayOptions, context: Context): Promise<ExitCode> {
  const since = parseSince(options.since, context.now())
  const replay = await withHistory(options, context, (open) =>
    replayHistory(open.archive, chosenSites(open, options.only), { since }),
  )
  context.out(options.json ? JSON.stringify(replay, null, 2) : renderReplay(replay, context.colour))
  return replay.failures.length > 0 ? 1 : 0
}
