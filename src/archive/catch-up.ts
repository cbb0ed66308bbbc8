import { type Archive, localRef, resolveCommit } from './archive.ts'
import { parseRawDiff, type TreeEntry, writeCommit } from './commit.ts'
import { checkFormat } from './format.ts'
import { askGit } from './git.ts'
import { ROOT } from './layout.ts'

/** A site's files only make sense together, and so do the ledger's. */
const UNIT = new RegExp(`^${ROOT}/(?:sites/[^/]+/[^/]+|ledger)(?=/)`)

/**
 * Moves the archive's tip to a commit that holds both the local branch and the remote's as last fetched.
 * Where that would mean choosing between a person's edits, it stays on the local branch.
 */
export async function catchUp(archive: Archive, now: Date): Promise<void> {
  const local = await resolveCommit(archive, localRef(archive))
  const remote = archive.remoteTip
  archive.localTip = local
  archive.tip =
    local && remote && local !== remote ? await join(archive, local, remote, now) : (local ?? remote)
  archive.bringsOtherFiles = await differsOutsideArchive(archive)
  await checkFormat(archive)
}

async function join(archive: Archive, local: string, remote: string, now: Date): Promise<string> {
  const base = await askGit(archive, 'merge-base', local, remote)
  if (base === local) return remote
  if (base === remote || !base) return local

  const [ours, theirs] = await Promise.all([
    changesOf(archive, base, local),
    changesOf(archive, base, remote),
  ])
  const taken = new Set(theirs.map(unitOf))
  const clashes = ours.filter((entry) => taken.has(unitOf(entry)))
  if (clashes.some(isOutsideArchive)) return local
  // Where both sides saw a site, the pushed version stands; ours stays in history, and its alerts in the outbox.
  const entries = ours.filter((entry) => !taken.has(unitOf(entry)))
  return writeCommit(archive, { parents: [remote, local], entries, message: 'Merge unpushed snapshots', now })
}

async function differsOutsideArchive(archive: Archive): Promise<boolean> {
  const { localTip, tip } = archive
  if (!tip || tip === localTip) return false
  return !localTip || (await changesOf(archive, localTip, tip)).some(isOutsideArchive)
}

function isOutsideArchive({ path }: TreeEntry): boolean {
  return !path.startsWith(`${ROOT}/`)
}

async function changesOf({ git }: Archive, from: string, to: string): Promise<TreeEntry[]> {
  return parseRawDiff(await git.raw('diff-tree', '-r', '--no-renames', from, to))
}

function unitOf({ path }: TreeEntry): string {
  return UNIT.exec(path)?.[0] ?? path
}
