import type { VersionChange } from '../../archive/history/choose-versions.ts'
import { renderDiff } from '../terminal.ts'
import { versionHeading } from './timeline.ts'
import { coloursFor, findingLine, shown } from './wording.ts'

export function renderChange(
  { before, after, diff }: VersionChange,
  part: 'text' | 'markup',
  colour: boolean,
): string {
  const colours = coloursFor(colour)
  const { url, finalUrl, change } = after.features
  if (before === after) {
    return `${shown(url)} has one version here, so there is nothing to compare:\n${versionHeading(after, colours)}`
  }
  const earlierUrl = before.features.finalUrl
  return [
    colours.bold(shown(url)),
    `from  ${versionHeading(before, colours)}`,
    `to    ${versionHeading(after, colours)}`,
    ...(finalUrl && earlierUrl && finalUrl !== earlierUrl ? [`      now leads to ${shown(finalUrl)}`] : []),
    ...change.findings.map((finding) => `      ${findingLine(finding, colours)}`),
    '',
    diff.hunks.length > 0
      ? renderDiff(diff, colour)
      : `The ${part} is the same in both, as far as today's select, remove, ignore and masks show. --whole-page leaves them out.`,
  ].join('\n')
}
