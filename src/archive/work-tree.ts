import { mkdtemp, rm, rmdir } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { type Archive, localRef } from './archive.ts'
import { parseRawDiff, type TreeEntry } from './commit.ts'
import { feedGit } from './git.ts'
import { ROOT } from './layout.ts'

/** Moves the local branch forward, and fails if anything else has moved it meanwhile. */
export async function moveBranch(archive: Archive, commit: string): Promise<void> {
  const { localTip } = archive
  if (commit === localTip) return
  if (archive.checkedOut && archive.bringsOtherFiles) {
    // People's commits came with the fetch, and only git's own merge knows how to spare their edits.
    await refreshWorkTree(archive)
    await archive.git.raw('merge', '--ff-only', '--no-autostash', '--no-stat', commit)
  } else {
    const update = `update ${localRef(archive)} ${commit} ${localTip ?? ''}\n`
    await feedGit(archive, ['update-ref', '-m', 'revisitor', '--stdin'], update)
  }
  archive.localTip = commit
  archive.bringsOtherFiles = false
}

/**
 * Makes the index and the work tree show the committed snapshots, touching only the files that differ.
 * It asks the index, and updates that last, so it also completes the work of a run that was killed.
 */
export async function refreshWorkTree(archive: Archive): Promise<void> {
  if (!archive.checkedOut || !archive.localTip) return
  const difference = await feedGit(
    archive,
    ['diff-index', '--cached', '-R', '--no-renames', 'HEAD', '--', ROOT],
    '',
  )
  const stale = parseRawDiff(difference.toString())
  if (stale.length === 0) return

  for (const { path } of stale.filter(({ blob }) => !blob)) {
    const file = join(archive.root, path)
    await rm(file, { force: true })
    await rmdir(dirname(file)).catch(() => 'other files remain')
  }
  await writeFiles(
    archive,
    stale.filter(({ blob }) => blob),
  )
  await stage(archive, stale)
}

/** Git writes files only from an index, so they get one of their own. */
async function writeFiles(archive: Archive, entries: TreeEntry[]): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'revisitor-'))
  const aside = { ...archive, env: { ...archive.env, GIT_INDEX_FILE: join(folder, 'index') } }
  try {
    await stage(aside, entries)
    await feedGit(aside, ['-c', 'checkout.workers=0', 'checkout-index', '--force', '--all'], '')
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

async function stage(archive: Archive, entries: TreeEntry[]): Promise<void> {
  const absent = `0 ${'0'.repeat(archive.localTip?.length ?? 0)}`
  const lines = entries.map(({ path, mode, blob }) => `${blob ? `${mode} ${blob}` : absent}\t${path}\n`)
  await feedGit(archive, ['update-index', '--index-info'], lines.join(''))
}
