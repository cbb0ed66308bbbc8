import { sideBySide } from './diff.js'
import { el, section, showGradually } from './dom.js'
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
  const more = showGradually(
    list,
    report.shortlist,
    (entry) => shortlistItem(report.sites[entry.site], entry),
    6,
  )
  const lead = `${counted(report.shortlist.length, 'site')} raised an alert ${period}. The most urgent come first.`
  return section('shortlist', title, lead, list, more)
}

function shortlistItem(site, entry) {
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
    first.severity !== 'low' &&
      changes &&
      el('div.print-only', sideBySide(changes.slice(0, PRINTED_DIFF_ROWS))),
  )
}
