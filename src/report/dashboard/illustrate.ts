import type { Archive } from '../../archive/archive.ts'
import { diffPair, readPair } from '../../archive/history/page-change.ts'
import type { Version } from '../../archive/history/versions.ts'
import { pageBytes } from '../../archive/site-files.ts'
import type { Site } from '../../watchlist/site.ts'
import { DIFF_LINES, sideBySide } from './diff-rows.ts'
import type { SiteEvent } from './model.ts'

/** An event, with what is needed to give it a diff and pictures. */
export type Step = {
  site: Site
  event: SiteEvent
  before?: Version
  after: Version
  earlierScreenshot?: string
}

export const SCREENSHOTS_FOLDER = 'screenshots'

const MAX_DIFFS = 2000
const MAX_DIFF_CHARACTERS = 5_000_000
/** A site with huge pages must not hold up the report on the others. */
const MAX_READ_PER_SITE = 50_000_000
const MAX_SCREENSHOT_PAIRS = 500

/** Adds diffs to the events, first come first served, until the page has as much as it can carry. */
export async function addDiffs(archive: Archive, steps: Step[]): Promise<void> {
  let diffsLeft = MAX_DIFFS
  let room = MAX_DIFF_CHARACTERS
  const bytesRead = new Map<Site, number>()
  for (const { site, event, before, after } of steps) {
    if (!before) continue
    const read = bytesRead.get(site) ?? 0
    if (read >= MAX_READ_PER_SITE || diffsLeft-- <= 0 || room <= 0) {
      event.diffLeftOut = true
      continue
    }
    const pair = await readPair(archive, before, after)
    bytesRead.set(site, read + pageBytes(pair[0]) + pageBytes(pair[1]))
    const diffOf = (part: 'text' | 'markup') => diffPair(pair, { part, site, lines: DIFF_LINES * 4 })
    const text = await diffOf('text')
    const alerted = event.findings.some(({ severity }) => severity !== 'info')
    // A new script or link target is only to be seen in the markup.
    const diff = text.hunks.length === 0 && alerted ? await diffOf('markup') : text
    if (diff.hunks.length === 0) continue
    event.diff = sideBySide(diff)
    room -= JSON.stringify(event.diff).length
  }
}

export function screenshotPath(blob: string): string {
  return `${SCREENSHOTS_FOLDER}/${blob}.jpg`
}

/** Gives the blobs that the events now refer to. */
export function addScreenshots(steps: Step[]): Set<string> {
  const blobs = new Set<string>()
  const pathOf = (blob: string): string => {
    blobs.add(blob)
    return screenshotPath(blob)
  }
  const pictured = steps.filter(({ after }) => after.screenshot).slice(0, MAX_SCREENSHOT_PAIRS)
  for (const { event, after, earlierScreenshot } of pictured) {
    event.screenshots = {
      before: earlierScreenshot && pathOf(earlierScreenshot),
      after: pathOf(after.screenshot ?? ''),
    }
  }
  return blobs
}
