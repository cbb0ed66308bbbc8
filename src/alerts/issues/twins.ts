import type { Issue } from './posts.ts'

/** Further apart than this, the later issue is no accident: the site was pruned and listed again, say. */
const AT_ONCE_MS = 3_600_000

/** Sorts issues that share a key into the one in use and its twins, opened by two runs at once. */
export function sortTwins(issues: Issue[]): { current?: Issue; twins: { twin: Issue; original: Issue }[] } {
  const [first, ...later] = issues.toSorted((a, b) => a.number - b.number)
  if (!first) return { twins: [] }
  let current = first
  const twins = []
  for (const issue of later) {
    if (isTwin(issue, current)) twins.push({ twin: issue, original: current })
    else current = issue
  }
  return { current, twins }
}

function isTwin(later: Issue, earlier: Issue): boolean {
  const successor = (later.marker.succeeds ?? 0) >= earlier.number || !earlier.takesComments
  return !successor && Date.parse(later.createdAt) - Date.parse(earlier.createdAt) < AT_ONCE_MS
}
