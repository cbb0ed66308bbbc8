import { isDeepStrictEqual } from 'node:util'
import { type Before, exclusionsOf } from './before.ts'
import { destinationMoved } from './findings/final-url.ts'
import { lastGoodValues, listParts } from './parts.ts'
import type { Scene } from './scene.ts'
import type { Change, Finding } from './snapshot.ts'

/** Findings that are no reason to store a page: the first would churn, and the rest are not about it. */
const NOT_WORTH_A_PAGE = ['markup', 'certificate', 'registration', 'dns', 'mail']

/**
 * Why the page that was seen replaces the stored one. Absent when it does not: noise stays out of git, and
 * a change below the threshold is left to add up against the page that the user last heard of.
 */
export function reasonToStorePage(scene: Scene, fired: Finding[]): Change['kind'] | undefined {
  const { look, before, seen, content, alternation } = scene
  if (!seen || !look.page) return undefined
  if (!before) return 'baseline'
  if (!before.page || look.state !== before.features.state || look.state !== before.pageState) return 'state'
  if (look.official !== before.official || scene.stillServing !== !!before.features.stillServing)
    return 'state'

  const comparedKind = content?.comparison?.kind ?? 'none'
  const kind = comparedKind === 'none' ? 'signals' : comparedKind
  const worthy = fired.filter(
    ({ rule, severity }) => !NOT_WORTH_A_PAGE.includes(rule) || (rule === 'markup' && severity !== 'info'),
  )
  if (worthy.some(({ severity }) => severity !== 'info')) return kind
  if (settingsChanged(scene, before)) return 'settings'
  if (signalsChanged(scene, before)) return 'signals'
  if (content && partsChanged(scene)) return kind
  if (!content || content.belowThreshold) return undefined
  if (alternation?.known && alternation.alternating && scene.site.reading.compare !== 'exact')
    return undefined
  if (worthy.length > 0 || content.changed || content.titleChanged) return kind
  if (content.changedElsewhere) return comparedKind === 'removal' ? 'removal' : 'text'
  return undefined
}

function settingsChanged({ site, look, parts, content }: Scene, { features, stored }: Before): boolean {
  const newlyFound = content && parts && listParts(parts).some(({ now, earlier }) => now && !earlier)
  return (
    newlyFound === true ||
    !isDeepStrictEqual(exclusionsOf(site), features.leftOut) ||
    !isDeepStrictEqual(Object.keys(look.keywords).sort(), Object.keys(features.keywords).sort()) ||
    (look.page?.source === undefined) !== (stored.page?.source === undefined) ||
    (look.bodyHash === undefined) !== (features.bodyHash === undefined)
  )
}

function signalsChanged(scene: Scene, { features }: Before): boolean {
  const { look, content, standings, missing } = scene
  const [earlier, now] = [features.signals, look.signals]
  const flags = ['loginForm', 'paymentForm', 'cart'] as const
  const newAnalytics = content && now?.analyticsIds.some((id) => !earlier?.analyticsIds.includes(id))
  return (
    !isDeepStrictEqual(look.keywords, features.keywords) ||
    (!look.official && flags.some((flag) => earlier?.[flag] !== now?.[flag])) ||
    newAnalytics === true ||
    destinationMoved(scene) ||
    standings.some(({ turned }) => turned) ||
    !isDeepStrictEqual(Object.keys(lastGoodValues(missing) ?? {}), Object.keys(features.missing ?? {}))
  )
}

function partsChanged({ parts }: Scene): boolean {
  const watched = parts ? listParts({ ...parts, selection: undefined }) : []
  return watched.some(({ now, earlier }) => now && now.text !== earlier?.text)
}
