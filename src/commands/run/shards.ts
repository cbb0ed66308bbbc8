import { readdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Archive } from '../../archive/archive.ts'
import { exportBlobs, importBlobs } from '../../archive/blobs.ts'
import { sha256 } from '../../page/digest.ts'
import { getDomain } from '../../watchlist/public-suffixes.ts'
import type { Site } from '../../watchlist/site.ts'
import { hostOf } from '../../watchlist/site-url.ts'
import { UserError } from '../../watchlist/user-error.ts'
import type { Survey } from './survey.ts'

export type Shard = { index: number; count: number }

/** `all` and `only` let the merge tell which sites a lost shard should have visited. */
export type ShardResults = { shard: Shard; all?: boolean; only?: string; survey: Survey }

const RESULTS_FILE = 'shard.json'
const BLOBS_FILE = 'blobs.pack'

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? []
  if (index < 1 || index > count)
    throw new UserError(`--shard takes i/n with i from 1 to n, such as 2/8, not "${text}".`)
  return { index, count }
}

/** By registrable domain, so that one host's pace is kept by one process. */
export function sitesOfShard(sites: Site[], { index, count }: Shard): Site[] {
  return sites.filter(({ url }) => {
    const host = hostOf(url)
    return Number.parseInt(sha256(getDomain(host) ?? host).slice(0, 8), 16) % count === index - 1
  })
}

/** The results file is written last, so a shard that died while saving counts as lost. */
export async function saveShard(archive: Archive, results: ShardResults): Promise<void> {
  const { spool, outcomes } = results.survey
  const blobs = new Set(outcomes.flatMap(({ files }) => Object.values(files)))
  await exportBlobs(archive, [...blobs], join(spool, BLOBS_FILE))
  await writeFile(join(spool, RESULTS_FILE), JSON.stringify(results))
}

/** Finds results at any depth, as downloaded artifacts each get a folder. */
export async function readShards(folder: string): Promise<ShardResults[]> {
  const names = await readdir(folder, { recursive: true }).catch(() => [])
  const files = names.filter((name) => name.endsWith(RESULTS_FILE)).map((name) => join(folder, name))
  const shards = await Promise.all(
    files.sort().map(async (file) => {
      const results: ShardResults = JSON.parse(await readFile(file, 'utf8'))
      return { ...results, survey: { ...results.survey, spool: dirname(file) } }
    }),
  )
  const counts = new Set(shards.map(({ shard }) => shard.count))
  if (counts.size > 1 || new Set(shards.map(({ shard }) => shard.index)).size < shards.length) {
    throw new UserError(`${folder} holds the results of more than one run. Empty it before the shards start.`)
  }
  return shards
}

export function importShard(archive: Archive, { spool }: Survey): Promise<void> {
  return importBlobs(archive, join(spool, BLOBS_FILE))
}
