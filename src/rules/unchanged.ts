import { couldNotSee } from '../page/page.ts'
import type { Visit } from '../visit/visit.ts'
import type { Site } from '../watchlist/site.ts'
import { factsDiffer, learnFacts } from './facts.ts'
import type { Judgement, Tally } from './judgement.ts'
import { masksAreDue } from './masks.ts'
import { sightingOf } from './sighting.ts'
import type { Features } from './snapshot.ts'

/**
 * The judgement of a response that is known to be one already judged, under the same settings.
 * Absent when something besides the page needs the rules in full.
 */
export function judgeUnchanged(known: {
  site: Site
  features: Features
  tally: Tally
  visit: Visit
}): Omit<Judgement, 'snapshot'> | undefined {
  const { site, features, visit } = known
  const { failures: _, ...tally } = known.tally
  const { requested } = site.takedown
  const clockRuns =
    requested !== features.takedown?.requested || (requested && !features.takedown?.confirmedAt)
  if (clockRuns || couldNotSee(features.state) || features.state === 'unresolved' || features.pageState)
    return undefined
  if (features.alternating || masksAreDue({ masks: features.masks, seen: tally.masks }, visit.at))
    return undefined
  if (factsDiffer(features, learnFacts(features, visit))) return undefined
  return {
    wantsSecondLook: false,
    sighting: sightingOf(features),
    findings: [],
    change: { kind: 'none', findings: [] },
    tally,
    keptVisit: 0,
    settled: true,
    ended: [],
  }
}
