import { forgetArrival, noteArrival } from './arrivals.ts'
import type { Desk } from './desk.ts'
import { isStanding, type Marker, revise } from './marker.ts'
import { type Issue, issueNumberOf, OLDEST_FIRST } from './posts.ts'
import { sortTwins } from './twins.ts'

type LookBack = {
  /** The markers of the issues opened in that time. */
  opened: Marker[]
  /** Lists whose last post is missing, by group. */
  unfinished: Map<string, number>
  /** Where the next look can start, once those lists are finished. */
  next?: string
}

type Seen = { issue: number; marker: Marker; createdAt: string }

/** A post may take a moment to be listed, so each look overlaps the one before. */
const OVERLAP_MS = 300_000

/**
 * Learns from GitHub what we posted since our records were last complete: a run may have died, lost a
 * reply or had its push refused. It lists, as search lags. Twins are closed on the way.
 */
export async function lookBack(desk: Desk): Promise<LookBack> {
  const { octokit, repo } = desk.github
  const listing = { ...repo, ...OLDEST_FIRST, state: 'all', since: desk.since } as const
  const listed: Issue[] = []
  let startedAt: string | undefined
  for await (const { data, headers } of octokit.paginate.iterator(octokit.rest.issues.listForRepo, listing)) {
    startedAt ??= headers.date
    listed.push(...(await desk.posts.ownIssues(data)))
  }
  const twins = await closeTwins(desk, listed)
  // An issue that is only listed because it was touched carries an alert that we have long known of.
  const opened = listed.filter(({ createdAt }) => Date.parse(createdAt) >= Date.parse(desk.since ?? '1970'))
  const posts = [
    ...opened.map(({ number, marker, createdAt }) => ({ issue: number, marker, createdAt })),
    ...(listed[0] ? await ownComments(desk, desk.since ?? listed[0].createdAt) : []),
  ].sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt))
  const seen = posts.filter(({ issue }) => !twins.has(issue))
  for (const { issue, marker } of posts) if (twins.has(issue)) forgetArrival(desk, marker.alerts ?? [], issue)
  for (const { issue, marker } of seen) noteArrival(desk, marker.alerts ?? [], issue)

  const unfinished = new Map<string, number>()
  for (const { number, marker, takesComments } of opened) {
    const lastPart = marker.more
      ? seen.findLast((post) => post.issue === number && post.marker.group)
      : undefined
    if (lastPart?.marker.more && marker.group && takesComments) unfinished.set(marker.group, number)
  }
  const next = Date.parse(startedAt ?? '') - OVERLAP_MS
  return {
    opened: opened.filter(({ number }) => !twins.has(number)).map(({ marker }) => marker),
    unfinished,
    next: Number.isNaN(next) ? desk.since : new Date(next).toISOString().replace('.000', ''),
  }
}

async function ownComments({ github: { octokit, repo }, posts }: Desk, since: string): Promise<Seen[]> {
  const listing = { ...repo, ...OLDEST_FIRST, since }
  const seen: Seen[] = []
  for await (const { data } of octokit.paginate.iterator(octokit.rest.issues.listCommentsForRepo, listing)) {
    for (const comment of data) {
      const marker = await posts.markerOf(comment)
      if (marker) seen.push({ issue: issueNumberOf(comment), marker, createdAt: comment.created_at })
    }
  }
  return seen
}

/** Notes each subject's current issue, and gives the numbers of all twins, whose posts count for nothing. */
async function closeTwins(desk: Desk, listed: Issue[]): Promise<Set<number>> {
  const closed = new Set<number>()
  const byKey = new Map<string, Map<number, Issue>>()
  for (const issue of listed) {
    const { kind, key } = issue.marker
    if (kind === 'duplicate') closed.add(issue.number)
    else if (key) byKey.set(key, (byKey.get(key) ?? new Map()).set(issue.number, issue))
  }
  for (const [key, candidates] of byKey) {
    const issues = [...candidates.values()]
    const standing = issues.some(({ marker }) => isStanding(marker.kind))
    const recorded = standing ? (await desk.recordOf(key)).issue : undefined
    const unlisted = recorded && !candidates.has(recorded) ? await desk.posts.fetchIssue(recorded) : undefined
    const { current, twins } = sortTwins(unlisted?.marker.key === key ? [unlisted, ...issues] : issues)
    for (const { twin, original } of twins) {
      await closeTwin(desk, twin, original)
      closed.add(twin.number)
    }
    if (standing && current?.number !== recorded)
      desk.note(key, (record) => ({ ...record, issue: current?.number }))
  }
  return closed
}

async function closeTwin({ github: { octokit, repo } }: Desk, twin: Issue, original: Issue): Promise<void> {
  const body = revise(
    twin.body,
    { kind: 'duplicate', alerts: twin.marker.alerts },
    `Duplicate of #${original.number}: two runs opened it at once.`,
  )
  await octokit.rest.issues.update({
    ...repo,
    issue_number: twin.number,
    body,
    state: 'closed',
    state_reason: 'duplicate',
  })
}
