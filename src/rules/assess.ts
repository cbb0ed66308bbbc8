import type { StoredPage } from '../page/page.ts'
import type { RuleName } from '../watchlist/rule-names.ts'
import type { Judgement, Tally } from './judgement.ts'
import { masksAreDue } from './masks.ts'
import { featuresDiffer, nextFeatures } from './next-features.ts'
import { listParts } from './parts.ts'
import { whyQuiet } from './quiet.ts'
import { findingsOf } from './rule-list.ts'
import { type Scene, type Sight, setScene } from './scene.ts'
import { sightingOf } from './sighting.ts'
import type { Change, Finding, Snapshot } from './snapshot.ts'
import { reasonToStorePage } from './storing.ts'
import { storyOf } from './story.ts'

/** What would follow if one look were believed. */
export type Assessment = { judgement: Judgement; scene: Scene; storesPage: boolean }

export async function assess(sight: Sight): Promise<Assessment> {
  const scene = await setScene(sight)
  const { look, before, masking } = scene
  const { findings, silenced } = findingsOf(scene)
  const alerting = findings.filter(({ severity }) => severity !== 'info')
  const pageReason = reasonToStorePage(scene, [...findings, ...silenced])
  const storesPage = pageReason !== undefined
  const draft = nextFeatures(scene, storesPage)
  const writes = storesPage || !before || alerting.length > 0 || featuresDiffer(before.features, draft)

  const kind = pageReason ?? kindWithoutPage(scene, draft.state, writes)
  const muted = [...silenced, ...findings.filter(({ rule }) => sight.site.judging.rules[rule] === 'info')]
  const change = changeOf(
    scene,
    kind,
    findings,
    alerting.length > 0 ? undefined : whyQuiet(scene, kind, muted),
  )
  const snapshot: Snapshot = {
    features: { ...draft, seenAt: look.at, change },
    page: storesPage ? storedFormOf(look.page) : before?.stored.page,
  }
  const doubtful = alerting.length > 0 || kind === 'state' || (storesPage && kind !== 'settings')
  const unproved = masksMayHideNews(scene)
  const judgement: Judgement = {
    wantsSecondLook:
      before !== undefined && (doubtful || unproved || (!!scene.content && masksAreDue(masking, look.at))),
    sighting: sightingOf(look),
    findings,
    change,
    snapshot: writes ? snapshot : undefined,
    tally: tallyOf(scene),
    keptVisit: 0,
    settled: isSettled(scene) && (storesPage || !unproved),
    ended: endedBy(scene),
    story: alerting.length > 0 && !sight.brief ? await storyOf(scene, alerting) : undefined,
  }
  return { judgement, scene, storesPage }
}

function kindWithoutPage(
  { look, before, seen, content, masking }: Scene,
  state: string,
  writes: boolean,
): Change['kind'] {
  if (!before) return 'baseline'
  if (state !== before.features.state) return 'state'
  const kind = content?.comparison?.kind ?? 'none'
  if (writes && masking.masks.length === before.features.masks.length) return 'signals'
  if (kind !== 'none') return kind
  return seen && look.page && look.page.markup !== before.page?.markup ? 'noise' : 'none'
}

function changeOf({ content }: Scene, kind: Change['kind'], findings: Finding[], quiet?: string): Change {
  const { difference, regions = [] } = content?.comparison ?? {}
  return {
    kind,
    difference,
    findings: findings.map(({ rule, severity, summary }) => ({ rule, severity, summary })),
    quiet,
    regions: quiet === undefined && regions.length > 0 ? regions : undefined,
  }
}

function storedFormOf(page?: StoredPage): StoredPage | undefined {
  if (!page) return undefined
  const { kind, markup, text, source } = page
  return source === undefined ? { kind, markup, text } : { kind, markup, text, source }
}

function tallyOf({ tally, failures, masking, alternation }: Scene): Tally {
  const versions = alternation?.versions ?? tally.versions ?? {}
  const masks = masking.seen ?? {}
  return {
    ...(failures > 0 && { failures }),
    ...(Object.keys(versions).length > 0 && { versions }),
    ...(Object.keys(masks).length > 0 && { masks }),
  }
}

/** Only a second look can tell whether a masked region still rotates, or has something new to say. */
function masksMayHideNews({ site, look, before, content, masking }: Scene): boolean {
  if (!content || masking.masks.length === 0) return false
  const side = site.reading.compare === 'html' ? 'markup' : 'text'
  return look.page?.[side] !== before?.page?.[side] || look.title !== before?.title
}

/** The same response would teach nothing more. */
function isSettled({ look, seen, alternation, parts, missing }: Scene): boolean {
  const unreported =
    parts && look.state === 'live' && listParts(parts).some((part) => !part.now && !missing.includes(part))
  return seen && look.page !== undefined && !alternation?.alternating && !unreported
}

function endedBy({ look, before, seen, missing }: Scene): RuleName[] {
  if (!before || !seen || !look.page) return []
  const { state, lastLive } = before.features
  const ended: RuleName[] = []
  if (look.state === 'live' && state !== 'live' && lastLive !== undefined) ended.push('went-down')
  if (before.features.missing && missing.length === 0) ended.push('selector-missing')
  return ended
}
