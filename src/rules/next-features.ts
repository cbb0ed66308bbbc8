import { isDeepStrictEqual } from 'node:util'
import { couldNotSee } from '../page/page.ts'
import { exclusionsOf } from './before.ts'
import { factsDiffer } from './facts.ts'
import { destinationMoved, destinationRotates } from './findings/final-url.ts'
import { nextNumber } from './findings/number.ts'
import { formerDomains } from './findings/script.ts'
import { glimpsesOf } from './glimpses.ts'
import { lastGoodValues } from './parts.ts'
import { putUpBotWall, type Scene } from './scene.ts'
import type { Features } from './snapshot.ts'
import { pageName } from './takedown.ts'

/** A version's features, less the two that every version has afresh. */
export type Draft = Omit<Features, 'seenAt' | 'change'>

export function nextFeatures(scene: Scene, storesPage: boolean): Draft {
  const { look, before, seen, counts, masking, takedown, alternation } = scene
  const { url, state, reason, status, finalUrl, redirects, title, keywords, ...earlier } = {
    ...(storesPage ? pageFeatures(scene) : (before?.features ?? blankFeatures(scene))),
    ...(!storesPage && counts && stateFeatures(scene)),
  }
  return {
    // These lead the file, where a person reads them first.
    url,
    state,
    reason,
    status,
    finalUrl,
    redirects,
    title,
    keywords,
    ...earlier,
    ...(!seen && unseenFeatures(scene)),
    dns: look.dns,
    certificate: look.certificate,
    registration: look.registration,
    masks: masking.masks,
    takedown: counts || takedown ? takedown?.progress : earlier.takedown,
    lastLive: lastLiveOf(scene, state),
    ...(alternation && { alternating: alternation.alternating || undefined }),
    ...(seen && look.page && look.copies && { copies: listOrNothing(Object.keys(look.copies)) }),
  }
}

/** Whether the features are worth a version with no new page. */
export function featuresDiffer(earlier: Features, next: Draft): boolean {
  const lasting = ({
    state,
    status,
    masks,
    takedown,
    alternating,
    copies,
    glimpsed,
    keywords,
  }: Draft): unknown =>
    JSON.parse(JSON.stringify({ state, status, masks, takedown, alternating, copies, glimpsed, keywords }))
  return factsDiffer(earlier, next) || !isDeepStrictEqual(lasting(earlier), lasting(next))
}

function pageFeatures(scene: Scene): Draft {
  const { site, look, before } = scene
  const { state, reason, status, finalUrl, redirects, title, keywords, signals, favicon, bodyHash } = look
  return {
    url: site.url,
    state,
    reason,
    status,
    finalUrl,
    redirects,
    title,
    keywords,
    signals,
    favicon,
    bodyHash,
    masks: [],
    copies: site.judging.brands.length > 0 ? before?.features.copies : undefined,
    stillServing: scene.stillServing || undefined,
    rotatingDestination: destinationRotates(scene) || undefined,
    formerDomains: formerDomains(scene),
    missing: lastGoodValues(scene.missing),
    leftOut: exclusionsOf(site),
    number: nextNumber(scene),
  }
}

/** A first sight that showed no page. */
function blankFeatures({ site, look }: Scene): Draft {
  const { state, reason, status, finalUrl, redirects } = look
  return { url: site.url, state, reason, status, finalUrl, redirects, keywords: {}, masks: [] }
}

/** The state alone. Whatever describes the stored page stays as it is. */
function stateFeatures({ look, before, seen }: Scene): Partial<Draft> {
  if (!before) return {}
  const { state, reason, status } = look
  // One way of not being seen is as good as another, unless it is news.
  if (!seen && couldNotSee(before.features.state) && !putUpBotWall(look, before)) return {}
  const showsNoPage = !seen || !look.page
  return {
    state,
    reason,
    status,
    pageState: showsNoPage && before.stored.page ? before.pageState : undefined,
  }
}

function unseenFeatures(scene: Scene): Partial<Draft> {
  const { look, before } = scene
  const { finalUrl, redirects } = look
  const { glimpsed = [], keywords = {}, state = look.state, signals } = before?.features ?? {}
  const fresh = glimpsesOf(look).filter((name) => keywords[name] !== true)
  // Noting which keywords were sought is what tells a newly listed one from one that has appeared.
  const sought = Object.keys(look.keywords).map((keyword) => [keyword, keywords[keyword] === true])
  return {
    glimpsed: listOrNothing([...new Set([...glimpsed, ...fresh])]),
    ...(couldNotSee(state) && { keywords: Object.fromEntries(sought) }),
    ...(destinationMoved(scene) && {
      finalUrl,
      redirects,
      signals: signals && { ...signals, scriptRedirect: look.signals?.scriptRedirect },
    }),
  }
}

function lastLiveOf({ before }: Scene, state: Draft['state']): string | undefined {
  if (state === 'live') return undefined
  const wasLive = before?.features.state === 'live' && !before.official
  return wasLive && before.page ? pageName(before.page) : before?.features.lastLive
}

function listOrNothing(names: string[]): string[] | undefined {
  return names.length > 0 ? names : undefined
}
