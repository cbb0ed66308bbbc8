import { sideBySide } from './diff.js'
import { el, PRINTED_ROWS, section, showGradually } from './dom.js'
import { severityMark, siteLink, stateChange, tags, timeOf } from './marks.js'
import { counted, day } from './words.js'

const FINDINGS_SHOWN = 3
const PRINTED_DIFF_ROWS = 4

export function shortlistSection(report) {
  const period = report.since ? `since ${day(report.since)}` : 'in the last 24 hours'
  const title = report.since ? 'Shortlist' : "Today's shortlist"
  if (report.shortlist.length === 0) {
    return section('shortlist', title, '', el('p.empty', `No site raised an alert ${period}.`))
  }
  const list = el('ol.shortlist')
  const more = showGradually(list, report.shortlist, (entry) => shortlistItem(report.sites, entry), 6)
  const lead = `${counted(countShortlisted(report.shortlist), 'site')} raised an alert ${period}. The most urgent come first.`
  return section('shortlist', title, lead, list, more)
}

export function countShortlisted(entries) {
  return entries.reduce((sum, { alike }) => sum + 1 + alike.length, 0)
}

function shortlistItem(sites, entry) {
  const site = sites[entry.site]
  const [first, ...others] = entry.findings
  const unshown = entry.findings.length - FINDINGS_SHOWN
  const changes = site.events
    .find(({ at }) => at === entry.at)
    ?.diff?.rows.filter((row) => row.kind === 'changed')
  return el(
    'li',
    el('div.headline', siteLink(site), severityMark(first.severity)),
    el('p.reason', first.summary),
    others.length > 0 &&
      el(
        'ul.also',
        others.slice(0, FINDINGS_SHOWN - 1).map(({ summary }) => el('li', summary)),
        unshown > 0 && el('li', counted(unshown, 'more finding')),
      ),
    el(
      'p.meta',
      stateChange(entry.before, site.state),
      timeOf(entry.at),
      tags([...site.categories, ...(site.silenced ? [site.silenced] : [])]),
      site.note && el('span', site.note),
    ),
    entry.alike.length > 0 && campaign(entry.alike.map((index) => sites[index])),
    first.severity !== 'low' &&
      changes &&
      el('div.print-only', sideBySide(changes.slice(0, PRINTED_DIFF_ROWS))),
  )
}

/** A closed `details` cannot be opened on paper, so print has a list of its own. */
function campaign(others) {
  const heading = `Same findings on ${counted(others.length, 'other site')}`
  const list = (sites) =>
    el(
      'ul',
      sites.map((site) => el('li', siteLink(site))),
    )
  return [
    el('details.alike.screen-only', el('summary', heading), list(others)),
    el('div.alike.print-only', heading, list(others.slice(0, PRINTED_ROWS))),
  ]
}
