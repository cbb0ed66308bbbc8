import { readFile, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { type Archive, localRef } from './archive.ts'
import { parseRawDiff } from './commit.ts'
import { feedGit } from './git.ts'
import { ROOT } from './layout.ts'

/** In git's own folder. It lists the files being written, which the index already takes to be there. */
const UNDER_WAY = 'revisitor-checkout'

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
 * It asks the index, not the last commit, so it also completes the work of a run that was killed.
 */
export async function refreshWorkTree(archive: Archive): Promise<void> {
  if (!archive.checkedOut || !archive.localTip) return
  const difference = await feedGit(
    archive,
    ['diff-index', '--cached', '-R', '--no-renames', 'HEAD', '--', ROOT],
    '',
  )
  const stale = parseRawDiff(difference.toString())
  const underWay = join(archive.gitDir, UNDER_WAY)
  const unwritten = await leftUnwritten(archive, underWay)
  if (stale.length + unwritten.length === 0) return rm(underWay, { force: true })

  for (const { path } of stale.filter(({ blob }) => !blob)) {
    const file = join(archive.root, path)
    await rm(file, { force: true })
    await rmdir(dirname(file)).catch(() => 'other files remain')
  }
  const absent = `0 ${'0'.repeat(archive.localTip.length)}`
  const entries = stale.map(({ path, mode, blob }) => `${blob ? `${mode} ${blob}` : absent}\t${path}\n`)
  const written = new Set(unwritten)
  for (const { path, blob } of stale) {
    if (blob) written.add(path)
    else written.delete(path)
  }
  const list = [...written].map((path) => `${path}\n`).join('')
  await writeFile(underWay, list)
  await feedGit(archive, ['update-index', '--index-info'], entries.join(''))
  await feedGit(archive, ['-c', 'checkout.workers=0', 'checkout-index', '--force', '-u', '--stdin'], list)
  await rm(underWay, { force: true })
}

async function leftUnwritten(archive: Archive, file: string): Promise<string[]> {
  const list = await readFile(file, 'utf8').catch(() => '')
  if (list === '') return []
  const listed = new Set(list.split('\n'))
  const differing = await feedGit(archive, ['diff-files', '--name-only', '--', ROOT], '')
  return differing
    .toString()
    .split('\n')
    .filter((path) => path && listed.has(path))
}
