import { foldCampaigns } from '../../alerts/campaigns.ts'
import { alertReasons, type Reason } from '../../archive/history/alerted.ts'
import type { Version } from '../../archive/history/versions.ts'
import { withoutOwnHost } from '../../page/keywords.ts'
import { rankOf } from '../../rules/rank.ts'
import { RULE_NAMES } from '../../watchlist/rule-names.ts'
import { severityLevel } from '../../watchlist/severity.ts'
import type { Dashboard, OfSite, Shortlisted, SiteRow } from './model.ts'
import { tidyReason } from './site-row.ts'

/** A site's alerts since a time, as one entry: each rule once, at its most severe and then its latest. */
export function shortlisted(versions: Version[], since: string): Shortlisted | undefined {
  const found = versions.flatMap(({ features }, index) =>
    features.seenAt < since
      ? []
      : alertReasons(features.change).map((reason) => ({ reason, at: features.seenAt, index })),
  )
  const ranked = found.toReversed().sort((a, b) => byWeight(a.reason, b.reason))
  if (!found[0] || !ranked[0]) return undefined
  return {
    at: ranked[0].at,
    before: versions[found[0].index - 1]?.features.state,
    findings: RULE_NAMES.flatMap((rule) => ranked.find(({ reason }) => reason.rule === rule)?.reason ?? [])
      .sort(byWeight)
      .map(tidyReason),
  }
}

/** Most urgent first and muted sites last, with one entry for a campaign. */
export function rankShortlist(entries: OfSite<Shortlisted>[], sites: SiteRow[]): Dashboard['shortlist'] {
  const isMuted = ({ site }: OfSite<Shortlisted>): number => Number(sites[site]?.silenced === 'muted')
  const ranked = entries.toSorted((a, b) => isMuted(a) - isMuted(b) || byUrgency(a, b))
  // The archive keeps no key of a change, so sites are alike when their entries would read the same.
  return foldCampaigns(ranked, ({ site, before, findings }) => {
    const { url = '', state, title, silenced } = sites[site] ?? {}
    return { url, change: withoutOwnHost(JSON.stringify([before, state, title, silenced, findings]), url) }
  }).map(({ lead, alike }) => ({ ...lead, alike: alike.map(({ site }) => site).sort((a, b) => a - b) }))
}

function byUrgency(a: Shortlisted, b: Shortlisted): number {
  return rankOf(b.findings) - rankOf(a.findings) || b.at.localeCompare(a.at)
}

function byWeight(a: Reason, b: Reason): number {
  return (
    severityLevel(b.severity) - severityLevel(a.severity) ||
    RULE_NAMES.indexOf(a.rule) - RULE_NAMES.indexOf(b.rule)
  )
}
