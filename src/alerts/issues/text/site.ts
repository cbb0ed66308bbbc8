import type { Alert } from '../../alert.ts'
import { clip } from '../../inert.ts'
import { cleanerFor } from '../../shortlist.ts'
import type { Pending } from '../plan.ts'
import { commandsHelp } from './commands-help.ts'
import { historyLink, type Place } from './links.ts'
import { storyOf } from './story.ts'
import { BADGES, headlineOf, quoted, sentence, timeOf } from './wording.ts'

const NAME_LENGTH = 90

const ENDINGS: Record<string, string | undefined> = {
  'went-down': 'The site answers again.',
  'selector-missing': 'The selector matches again.',
}

/** The path tells two sites on one host apart. It is cut where it stops being plain. */
export function siteTitle(alert: Alert): string {
  const [, host = '', path = ''] = /^(?:\w+:\/\/)?([^/?#]*)([\w./-]*)/.exec(alert.url) ?? []
  const name = cleanerFor(alert)(host) + clip(path.replace(/\/$/, ''), 50)
  return `[${alert.severity}] ${clip(name, NAME_LENGTH + 50)}: ${headlineOf(alert)}`
}

export function siteBody(item: Pending, place: Place, succeeds?: number): string {
  const continued = succeeds ? [`Continues #${succeeds}, which can take no more alerts.`] : []
  return [storyOf(item, place), ...continued, commandsHelp(false)].join('\n\n')
}

/** Heads an issue that has had later alerts, so that the top of it says how things stand. */
export function siteSummary(item: Pending, place: Place): string {
  const { alert } = item
  const { state, status, title } = alert.after
  const now = [state, status, title && `“${quoted(alert, title, 100)}”`].filter(Boolean).join(' · ')
  return [
    `> ${BADGES[alert.severity]} **Latest: ${sentence(headlineOf(alert))}** (${timeOf(alert)}, in the comments)`,
    '>',
    `> Now ${now} · ${historyLink(item, place)}`,
    '',
    '**First alert**',
  ].join('\n')
}

export function endingNote(reasons: string[]): string {
  return [
    ...reasons.flatMap((reason) => ENDINGS[reason] ?? []),
    'Nothing else was open, so this closes.',
  ].join(' ')
}
