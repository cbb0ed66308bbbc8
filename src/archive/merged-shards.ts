import type { Draft, Records } from './draft.ts'
import { parseRecord, recordText } from './format.ts'

const FILE = 'ledger/merged.json'
/** More than a week's, with ten shards and six runs a day. */
const MOST_KEPT = 500

/** The ids of the shards' results that were merged lately, oldest first. */
export async function readMerged(records: Records): Promise<string[]> {
  return parseRecord(FILE, (await records.read(FILE)) ?? '[]')
}

export async function recordMerged(draft: Draft, ids: string[]): Promise<void> {
  if (ids.length === 0) return
  const all = new Set([...(await readMerged(draft)), ...ids])
  draft.write(FILE, recordText([...all].slice(-MOST_KEPT)))
}
