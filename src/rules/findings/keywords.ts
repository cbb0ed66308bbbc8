import { couldNotSee } from '../../page/page.ts'
import type { Before } from '../before.ts'
import { isOfficial } from '../destination.ts'
import { wasGlimpsed } from '../glimpses.ts'
import type { Scene } from '../scene.ts'
import { presentIn } from '../sighting.ts'
import type { Finding } from '../snapshot.ts'
import { listed, quoted } from '../wording.ts'

/** `already-live`, `keyword-appeared` and `keyword-disappeared`. */
export function keywordFindings(scene: Scene): Finding[] {
  const { site, look, before } = scene
  if (site.judging.conditions.length > 0 || look.official) return []
  const present = presentIn(look.keywords)
  if (!before) {
    if (look.state !== 'live' || present.length === 0 || isOfficial(site.url, site)) return []
    return [{ rule: 'already-live', severity: 'high', summary: `Already live, with ${named(present)}` }]
  }
  const fresh = present.filter(
    (keyword) => before.features.keywords[keyword] !== true && !wasGlimpsed(keyword, scene),
  )
  const held = fresh.filter((keyword) => wasHeldUnlisted(keyword, scene, before))
  const appeared = fresh.filter((keyword) => !held.includes(keyword))
  const gone = disappeared(scene, before)
  const findings: Finding[] = []
  if (appeared.length > 0) {
    findings.push({ rule: 'keyword-appeared', severity: 'high', summary: `Now shows ${named(appeared)}` })
  } else if (held.length > 0) {
    const summary = `Already showed ${named(held)}, which the watchlist now looks for`
    findings.push({ rule: 'keyword-appeared', severity: 'info', summary })
  }
  if (gone.length > 0) {
    findings.push({ rule: 'keyword-disappeared', severity: 'low', summary: `No longer shows ${named(gone)}` })
  }
  return findings
}

/** The page had it all along, and only the settings are new. */
function wasHeldUnlisted(keyword: string, { site, look, seen }: Scene, before: Before): boolean {
  const { features, stored } = before
  if (before.keywords[keyword]) return true
  const newlyListed = !Object.hasOwn(features.keywords, keyword)
  if (!seen) return newlyListed && couldNotSee(features.state)
  // It may be in what normalising drops, such as an advert.
  if (newlyListed && look.page?.markup === before.page?.markup) return true
  const sourceUnknown = site.judging.keywordsIn === 'source' && stored.page?.source === undefined
  return sourceUnknown && stored.page !== undefined && before.pageState === features.state
}

/** An error page has none of the keywords, and `went-down` says all there is to say about that. */
function disappeared({ look, seen }: Scene, before: Before): string[] {
  if (!seen || !look.page || (look.status ?? 0) >= 300) return []
  return presentIn(before.features.keywords).filter(
    (keyword) => before.keywords[keyword] && look.keywords[keyword] === false,
  )
}

function named(keywords: string[]): string {
  return listed(keywords.map(quoted))
}
