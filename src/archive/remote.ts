import { type Archive, resolveCommit } from './archive.ts'
import { complaintOf, lockAdvice } from './git.ts'

export type PushResult =
  { kind: 'pushed' | 'raced' } | { kind: 'refused'; advice: string; secretPaths: string[] }

/** Why there is nowhere to push to, if so. */
export function pushObstacle({ remote, branch }: Archive): string | undefined {
  if (!remote)
    return 'this repository has no remote. Add one with "git remote add origin URL", or run without --push.'
  if (!branch) return 'HEAD is detached. Check out a branch, or set "branch:" in the watchlist.'
  return undefined
}

/** Updates `remoteTip`, or gives git's error and leaves it as it was. A branch that is not there yet is no error. */
export async function fetchBranch(archive: Archive): Promise<Error | undefined> {
  const { git, remote, branch } = archive
  if (!remote || !branch) return undefined
  const tracking = `refs/remotes/${remote}/${branch}`
  const depth = archive.shallow && !archive.localTip && !archive.remoteTip ? ['--depth=1'] : []
  try {
    await git.raw('fetch', '--verbose', '--no-tags', ...depth, remote, `+refs/heads/${branch}:${tracking}`)
  } catch (error) {
    return /couldn't find remote ref/i.test(String(error)) ? undefined : (error as Error)
  }
  archive.remoteTip = await resolveCommit(archive, tracking)
  return undefined
}

export async function pushCommit(archive: Archive, commit: string): Promise<PushResult> {
  const { git, remote = '', branch } = archive
  const obstacle = pushObstacle(archive)
  if (obstacle) return { kind: 'refused', advice: obstacle, secretPaths: [] }
  try {
    await git.raw('push', '--porcelain', remote, `${commit}:refs/heads/${branch}`)
    archive.remoteTip = commit
    return { kind: 'pushed' }
  } catch (error) {
    // Servers word a lost race in many ways, but it always shows as a tip that moved.
    const expected = archive.remoteTip
    const locked = lockAdvice(await fetchBranch(archive))
    if (archive.remoteTip === commit) return { kind: 'pushed' }
    if (archive.remoteTip !== expected) return { kind: 'raced' }
    const output = String(error)
    const secretPaths = [...output.matchAll(/\bpath: (\S+):\d+/g)].map(([, path = '']) => path)
    const advice = locked ? `the remote's commits could not be fetched. ${locked}` : adviceFor(output)
    return { kind: 'refused', advice: `${advice} (${complaintOf(error)})`, secretPaths }
  }
}

function adviceFor(output: string): string {
  if (/push protection/i.test(output)) {
    return 'secret scanning found a key. List "snapshots/**" under paths-ignore in .github/secret_scanning.yml.'
  }
  if (/GH006|GH013|protected branch/i.test(output)) {
    return 'the branch is protected. Set "branch: data" in the watchlist to keep snapshots on an unprotected one.'
  }
  if (/\b40[13]\b|permission|authentication|could not read Username/i.test(output)) {
    return 'no permission to write. Give the workflow "contents: write", or check your git credentials.'
  }
  if (/non-fast-forward/.test(output)) {
    return `this clone's branch and the remote's cannot be joined. Run "git pull", or drop this clone's data branch with "git branch -D".`
  }
  return 'check that the remote can be reached and that "git push" works here.'
}
