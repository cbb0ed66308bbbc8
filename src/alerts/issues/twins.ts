import type { Issue } from './posts.ts'

/**
 * Sorts out issues that share a key. A later one takes over if it was opened to succeed the one before,
 * or if that one takes no comments. Otherwise two runs opened the same issue, and the later is a twin.
 */
export function sortTwins(issues: Issue[]): { current?: Issue; twins: { twin: Issue; original: Issue }[] } {
  const [first, ...later] = issues.toSorted((a, b) => a.number - b.number)
  if (!first) return { twins: [] }
  let current = first
  const twins = []
  for (const issue of later) {
    if ((issue.marker.succeeds ?? 0) >= current.number || !current.takesComments) current = issue
    else twins.push({ twin: issue, original: current })
  }
  return { current, twins }
}
