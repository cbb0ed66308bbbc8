import type { Archive } from './archive.ts'
import { openBlobWriter } from './blobs.ts'
import type { Draft, Records } from './draft.ts'
import { askGit, feedGit } from './git.ts'
import { ROOT } from './layout.ts'

/** What a path becomes. An entry with no blob is a removal. */
export type TreeEntry = { path: string; mode?: string; blob?: string }

export type CommitDraft = Draft & {
  /** Writes a blob that is already in the object store. Such a file cannot be read back from the draft. */
  link(path: string, blob: string): void
  changes: Map<string, { content?: string | Uint8Array; blob?: string }>
}

const FALLBACK_IDENTITY = 'Revisitor <revisitor@localhost>'

export function openDraft(base: Records): CommitDraft {
  const changes: CommitDraft['changes'] = new Map()
  return {
    changes,
    write: (path, content) => changes.set(path, { content }),
    link: (path, blob) => changes.set(path, { blob }),
    remove: (path) => changes.set(path, {}),
    async read(path) {
      const change = changes.get(path)
      if (!change) return base.read(path)
      return change.content === undefined ? undefined : Buffer.from(change.content).toString()
    },
    async list(folder) {
      const paths = new Set(await base.list(folder))
      const prefix = folder.replace(/\/?$/, '/')
      for (const [path, { content, blob }] of changes) {
        if (content === undefined && blob === undefined) paths.delete(path)
        else if (path.startsWith(prefix)) paths.add(path)
      }
      return [...paths].sort()
    },
  }
}

/** Commits the draft on top of the archive's tip, moving no branch. Gives nothing if it changes nothing. */
export async function commitDraft(
  archive: Archive,
  draft: CommitDraft,
  message: string,
  now: Date,
): Promise<string | undefined> {
  if (draft.changes.size === 0) return undefined
  const blobs = openBlobWriter(archive)
  const entries = await Promise.all(
    [...draft.changes].map(async ([path, { content, blob }]) => ({
      path: `${ROOT}/${path}`,
      blob: content === undefined ? blob : await blobs.add(content),
    })),
  )
  await blobs.finish()
  const commit = await writeCommit(archive, {
    parents: archive.tip ? [archive.tip] : [],
    entries,
    message,
    now,
  })
  return archive.tip && (await treeOf(archive, commit)) === (await treeOf(archive, archive.tip))
    ? undefined
    : commit
}

/** Builds a commit from its first parent with no index and no work tree, at a cost set by what changes. */
export async function writeCommit(
  archive: Archive,
  commit: { parents: string[]; entries: TreeEntry[]; message: string; now: Date },
): Promise<string> {
  const scratch = 'refs/revisitor/scratch'
  const script = [
    `commit ${scratch}`,
    'mark :1',
    `committer ${await identityOf(archive)} ${Math.floor(commit.now.getTime() / 1000)} +0000`,
    `data ${Buffer.byteLength(commit.message) + 1}`,
    commit.message,
    ...commit.parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}`),
    ...commit.entries.map(({ path, mode = '100644', blob }) =>
      blob ? `M ${mode} ${blob} ${path}` : `D ${path}`,
    ),
    '',
    'get-mark :1',
    // Emptied again, the scratch ref is never written.
    `reset ${scratch}`,
    '',
  ]
  return (await feedGit(archive, ['fast-import', '--quiet'], script.join('\n'))).toString().trim()
}

async function identityOf(archive: Archive): Promise<string> {
  const identity = await askGit(archive, 'var', 'GIT_COMMITTER_IDENT')
  return identity?.replace(/(?<=>) .*/, '') ?? FALLBACK_IDENTITY
}

async function treeOf({ objects }: Archive, commit: string): Promise<string | undefined> {
  return (await objects.read(commit))?.toString().split('\n', 1)[0]
}

/** Reads the output of git's `diff-tree` or `diff-index`, giving the second side of each change. */
export function parseRawDiff(output: string): TreeEntry[] {
  return [...output.matchAll(/^:\d+ (\d+) \w+ (\w+) (\w)\t(.+)$/gm)].map(
    ([, mode, blob, status, path = '']) => (status === 'D' ? { path } : { path, mode, blob }),
  )
}
