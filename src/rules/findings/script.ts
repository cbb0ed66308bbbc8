import type { Signals } from '../../page/page.ts'
import { coveringDomainsOf } from '../../page/signals/frames.ts'
import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { listed } from '../wording.ts'

/** Below this, what a page does lies in its code. */
const LITTLE_TEXT_CHARACTERS = 300
const MOST_FORMER_DOMAINS = 100

type Use = 'scriptDomains' | 'formDomains'

export function scriptFindings(scene: Scene): Finding[] {
  const { look, before, content } = scene
  const code = content ? newDomains(scene, 'scriptDomains') : newCoveringDomains(scene)
  const forms = content || look.state === before?.pageState ? newDomains(scene, 'formDomains') : []
  const clauses = [
    code.length > 0 && `code or a frame comes from ${listed(code)}`,
    forms.length > 0 && `a form posts to ${listed(forms)}`,
  ].filter(Boolean)
  if (clauses.length === 0 || !look.page) return []
  const severity = look.page.fullText.length < LITTLE_TEXT_CHARACTERS ? 'medium' : 'low'
  return [{ rule: 'script', severity, summary: `New domain: ${clauses.join('; ')}` }]
}

/** Domains that come and go are new only once. */
export function formerDomains({ look, before }: Scene): string[] | undefined {
  if (before?.pageState !== look.state) return undefined
  const [earlier, current] = [domainsOf(before.features.signals), domainsOf(look.signals)]
  const former = [...new Set([...(before.features.formerDomains ?? []), ...earlier])]
    .filter((domain) => !current.includes(domain))
    .slice(-MOST_FORMER_DOMAINS)
  return former.length > 0 ? former : undefined
}

/**
 * A parked page changes its advertisers, and an error page has scripts of its own. On those, only a frame
 * that takes the page's place is news.
 */
function newCoveringDomains(scene: Scene): string[] {
  const { look, before } = scene
  const fresh = look.state === before?.pageState ? newDomains(scene, 'scriptDomains') : []
  if (fresh.length === 0 || !look.page) return []
  const covering = coveringDomainsOf(look.page, look.finalUrl)
  return fresh.filter((domain) => covering.includes(domain))
}

function newDomains({ look, otherLook, before, seen }: Scene, use: Use): string[] {
  if (!seen || look.official || !before?.page) return []
  const { signals, formerDomains: former = [] } = before.features
  const known = new Set([...(signals?.[use] ?? []), ...(before.signals?.[use] ?? []), ...former])
  const [mine = [], others] = [look, otherLook].map((one) =>
    one?.signals?.[use].filter((domain) => !known.has(domain)),
  )
  // Advertisers that differ on every look are noise. A form's target never is.
  return use === 'scriptDomains' && others?.length ? mine.filter((domain) => others.includes(domain)) : mine
}

function domainsOf(signals?: Signals): string[] {
  return signals ? [...signals.scriptDomains, ...signals.formDomains] : []
}
