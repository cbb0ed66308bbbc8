import { resolve } from 'node:path'
import type { Context, ExitCode } from './context.ts'
import { concludeRun, type RunResult } from './run/conclude.ts'
import { type RunOptions, withRun } from './run/open-run.ts'
import { printResult } from './run/print-result.ts'
import { importShard, readShards } from './run/shards.ts'
import { DEFAULT_RESULTS } from './run.ts'

type MergeOptions = RunOptions & { results?: string }

export async function mergeCommand(options: MergeOptions, context: Context): Promise<ExitCode> {
  return printResult(await mergeShards(options, context), options, context)
}

/** Ends a sharded run as an unsharded one ends. Whatever was due and is in no shard's results was not visited. */
export async function mergeShards(options: MergeOptions, context: Context): Promise<RunResult> {
  const shards = await readShards(resolve(context.cwd, options.results ?? DEFAULT_RESULTS))
  const [first] = shards
  return withRun({ ...options, all: first?.all, only: first?.only }, context, async (run) => {
    const surveys = shards.map(({ survey }) => survey)
    if (!run.dryRun) for (const survey of surveys) await importShard(run.archive, survey)
    // Sites that fell due or were asked for while the shards were at work were not left out by them.
    const [earliest = run.startedAt] = surveys.map((survey) => survey.startedAt).sort()
    const startedAt = new Date(earliest)
    const due = run.dueAt(startedAt).filter(({ url }) => !run.triage?.recheck.includes(url))
    return concludeRun({ ...run, startedAt, due }, surveys)
  })
}
