import type { Archive } from '../archive.ts'

/** What to tell someone whose clone lacks the history that they asked about. */
export function shallowNotice({
  shallow,
  remote = 'origin',
  branch,
  checkedOut,
}: Archive): string | undefined {
  if (!shallow) return undefined
  // A shallow clone tracks one branch, so a data branch has to be asked for by name.
  const source = checkedOut ? '' : ` ${remote} +refs/heads/${branch}:refs/remotes/${remote}/${branch}`
  return `This is a shallow clone, so earlier history is missing. To get it, run: git fetch --unshallow${source}`
}
