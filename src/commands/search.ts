import { finderFor } from '../archive/history/finder.ts'
import { searchHistory } from '../archive/history/search.ts'
import { renderHits } from '../report/history/hits.ts'
import type { Context, ExitCode } from './context.ts'
import { chosenSites, withHistory } from './open-history.ts'

type SearchOptions = { text: string; watchlist?: string; only?: string; json?: boolean }

export async function searchCommand(options: SearchOptions, context: Context): Promise<ExitCode> {
  const find = finderFor(options.text)
  const hits = await withHistory(options, context, (open) => {
    const chosen = options.only === undefined ? undefined : chosenSites(open, options.only)
    return searchHistory(
      open.archive,
      find,
      chosen?.map(({ url }) => url),
    )
  })
  context.out(options.json ? JSON.stringify(hits, null, 2) : renderHits(hits, context.colour))
  return 0
}
