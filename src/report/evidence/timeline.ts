import type { Capture, CaseFile } from '../../archive/case-file.ts'
import type { Version } from '../../archive/history/versions.ts'
import { harmless, labelled, type Row, utcTime } from './plain-text.ts'

/** Where a capture's files are in the zip. Colons cannot be in file names on Windows. */
export function captureFolder({ facts, version }: Capture): string {
  return `captures/${new Date(facts.at).toISOString().replace(/[-:]|\.\d+/g, '')}-${version.commit.slice(0, 7)}`
}

export function renderTimeline({ url, versions, captures }: CaseFile): string[] {
  const captureOf = new Map(captures.map((capture) => [capture.version, capture]))
  return [
    `Timeline of ${harmless(url)}`,
    'Each entry is a visit that found something different. Visits that found no change are not stored.',
    ...versions.flatMap((version) => ['', ...entryOf(version, captureOf.get(version))]),
  ]
}

function entryOf({ commit, features }: Version, capture: Capture | undefined): string[] {
  const { seenAt, state, reason, status, finalUrl, title, change, takedown } = features
  return [
    `${utcTime(seenAt)}  ${harmless(`${state} (${reason})`)}`,
    ...labelled([
      ['Status', status?.toString()],
      ['Final URL', finalUrl === features.url ? undefined : finalUrl],
      ['Title', title],
      ...change.findings.map(
        ({ severity, rule, summary }): Row => ['Finding', `${severity}, ${rule}: ${summary}`],
      ),
      ['Takedown', takedown && `requested ${takedown.requested}`],
      ['Capture', capture && captureFolder(capture)],
      ['Commit', commit],
    ]),
  ]
}
