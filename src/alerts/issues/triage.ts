import type { Edit, Records } from '../../archive/draft.ts'
import type { Site } from '../../watchlist/site.ts'
import { UserError } from '../../watchlist/user-error.ts'
import type { Trouble } from '../alert.ts'
import { clip, defang } from '../inert.ts'
import { patchFile, readRecord } from '../json-file.ts'
import { inlineText } from '../markdown.ts'
import { addVerdict } from '../verdicts.ts'
import { parseCommands } from './commands.ts'
import type { Order } from './decide.ts'
import type { GitHub } from './github.ts'
import { tolerate, troubleOf } from './github-error.ts'
import { type Marker, readMarker, withMarker } from './marker.ts'
import { issueNumberOf, OLDEST_FIRST, type Posts, recognisePosts } from './posts.ts'
import { DESK_FILE, type DeskRecord } from './records.ts'

type Reading = { github: GitHub; records: Records; sites: Site[] }

type Triage = {
  edit: Edit
  recheck: string[]
  /** Answers each command, once the edit is safe. Gives what went wrong in doing so. */
  acknowledge(): Promise<Trouble[]>
  troubles: Trouble[]
}

type Comment = Awaited<ReturnType<GitHub['octokit']['rest']['issues']['getComment']>>['data']
type Hearing = { comment: Comment; orders: Order[]; refusals: string[] }

/** The last comment that was read, and its time. */
type Cursor = { comment: number; since: string }

const CURSOR_FILE = 'triage/cursor.json'
/** Fewer comments than this, with no command among them, are read again rather than rewrite the cursor. */
const WORTH_PASSING = 50
/** Comments with commands that one run takes on, as each costs calls and a write. */
const MOST_HEARINGS = 100

/** Reads the commands given since the cursor. It writes nothing until `acknowledge` is called. */
export async function readTriage(reading: Reading): Promise<Triage> {
  const { github, records } = reading
  const cursor = await readRecord<Cursor>(records, CURSOR_FILE)
  const posts = recognisePosts(github, (await readRecord<DeskRecord>(records, DESK_FILE)).authors)
  const hear = hearer(reading, posts)
  const hearings: Hearing[] = []
  const answered = new Set<string | undefined>()
  const passed: Comment[] = []
  const troubles: Trouble[] = []
  try {
    for await (const comment of commentsAfter(github, cursor)) {
      const marker = readMarker(comment.body ?? '')
      if (marker?.kind === 'reply' && (await posts.markerOf(comment))) answered.add(marker.key)
      const hearing = marker ? undefined : await hear(comment)
      passed.push(comment)
      if (hearing && hearings.push(hearing) === MOST_HEARINGS) break
    }
  } catch (error) {
    troubles.push(troubleOf(error))
  }
  const last = hearings.length > 0 || passed.length >= WORTH_PASSING ? passed.at(-1) : undefined
  return {
    edit: editFor(hearings, last),
    recheck: hearings.flatMap(({ orders }) => orders.flatMap(({ url, decision }) => (decision ? [] : url))),
    acknowledge: () =>
      acknowledge(
        github,
        hearings.filter(({ comment }) => !answered.has(String(comment.id))),
      ),
    troubles,
  }
}

async function* commentsAfter({ octokit, repo }: GitHub, cursor: Partial<Cursor>): AsyncGenerator<Comment> {
  const listing = { ...repo, ...OLDEST_FIRST, since: cursor.since }
  let last = cursor.comment ?? 0
  for await (const { data } of octokit.paginate.iterator(octokit.rest.issues.listCommentsForRepo, listing)) {
    yield* data.filter(({ id }) => id > last)
    last = Math.max(last, ...data.map(({ id }) => id))
  }
}

/** Strangers, and commands in other people's issues, get no answer: that would be a way to make us post. */
function hearer(
  { github, records, sites }: Reading,
  posts: Posts,
): (comment: Comment) => Promise<Hearing | undefined> {
  const urls = sites.map(({ url }) => url)
  const writers = new Map<string, boolean>()
  const markers = new Map<number, Marker | undefined>()
  return async (comment) => {
    const commands = parseCommands(comment.body ?? '')
    if (commands.length === 0 || !comment.user) return undefined
    const hearing: Hearing = { comment, orders: [], refusals: [] }
    const [{ login }, number] = [comment.user, issueNumberOf(comment)]
    if (!writers.has(login)) writers.set(login, await mayWrite(github, login))
    if (!writers.get(login)) return hearing
    if (!markers.has(number)) markers.set(number, (await posts.fetchIssue(number))?.marker)
    const marker = markers.get(number)
    if (!marker) return hearing

    const { decide } = await import('./decide.ts')
    for (const command of commands) {
      try {
        hearing.orders.push(await decide(command, { records, urls, marker, at: comment.created_at }))
      } catch (error) {
        if (!(error instanceof UserError)) throw error
        hearing.refusals.push(
          `\`/${command.name}\` was not applied. ${inlineText(clip(defang(error.message), 400))}`,
        )
      }
    }
    return hearing
  }
}

/** On a public repository everyone may read, and `author_association` names no permission. */
async function mayWrite({ octokit, repo }: GitHub, username: string): Promise<boolean> {
  const reply = await octokit.rest.repos
    .getCollaboratorPermissionLevel({ ...repo, username })
    .catch(tolerate('missing'))
  return reply?.data.permission === 'write' || reply?.data.permission === 'admin'
}

function editFor(hearings: Hearing[], last: Comment | undefined): Edit {
  return async (draft) => {
    for (const { comment, orders } of hearings) {
      const origin = { by: comment.user?.login ?? '', at: comment.created_at, comment: comment.id }
      for (const { url, decision } of orders)
        if (decision) await addVerdict(draft, url, { ...decision, ...origin })
    }
    if (!last) return
    await patchFile<Cursor>(draft, CURSOR_FILE, (cursor) =>
      (cursor.comment ?? 0) > last.id ? cursor : { comment: last.id, since: last.created_at },
    )
  }
}

async function acknowledge({ octokit, repo }: GitHub, hearings: Hearing[]): Promise<Trouble[]> {
  const answer = async ({ comment, orders, refusals }: Hearing): Promise<void> => {
    if (orders.length > 0) {
      await octokit.rest.reactions.createForIssueComment({ ...repo, comment_id: comment.id, content: '+1' })
    }
    if (refusals.length === 0) return
    const body = withMarker({ kind: 'reply', key: String(comment.id) }, refusals.slice(0, 20).join('\n\n'))
    await octokit.rest.issues.createComment({ ...repo, issue_number: issueNumberOf(comment), body })
  }
  try {
    for (const hearing of hearings)
      await answer(hearing).catch(tolerate('missing', 'no-comments', 'rejected'))
    return []
  } catch (error) {
    return [troubleOf(error)]
  }
}
