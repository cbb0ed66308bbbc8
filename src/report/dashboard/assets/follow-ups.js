import { el, section, showGradually, tableOf, tableRow } from './dom.js'
import { siteLink, stateMark, timeOf } from './marks.js'
import { counted, day, duration, figure } from './words.js'

const TAKEDOWN_STATUSES = {
  relapsed: 'Back again',
  waiting: 'Not yet removed',
  confirming: 'Gone, to be confirmed',
  removed: 'Removed',
}

function listing(report, entries, headings, cellsOf) {
  const body = el('tbody')
  const row = (entry) => tableRow(headings, cellsOf(report.sites[entry.site], entry))
  return [tableOf(headings, body), showGradually(body, entries, row, 8)]
}

export function takedownsSection(report) {
  if (report.takedowns.length === 0) return undefined
  const removed = report.takedowns.filter(({ status }) => status === 'removed').length
  const median = report.medianRemovalMs
  const lead = `${figure(removed)} of ${figure(report.takedowns.length)} removed.${
    median === undefined ? '' : ` The median time to removal is ${duration(median)}.`
  }`
  const headings = ['Site', 'Status', 'Requested', 'Time to removal', 'Relapses']
  const cellsOf = (site, { status, requested, removalMs, relapses }) => [
    [siteLink(site), site.note && el('p.quiet', site.note)],
    el(`span.status.is-${status}`, TAKEDOWN_STATUSES[status]),
    timeOf(requested, day),
    removalMs === undefined
      ? el('span.quiet', `${duration(Date.parse(report.generatedAt) - Date.parse(requested))} so far`)
      : duration(removalMs),
    relapses.length > 0
      ? `${figure(relapses.length)}, last on ${day(relapses.at(-1))}`
      : el('span.quiet', 'None'),
  ]
  return section('takedowns', 'Takedowns', lead, listing(report, report.takedowns, headings, cellsOf))
}

export function unseenSection(report) {
  const title = 'Could not be seen'
  if (report.unseen.length === 0) {
    return section('unseen', title, '', el('p.empty', 'No site is blocked or unreachable.'))
  }
  const cellsOf = (site, { since, failures }) => [
    siteLink(site),
    since
      ? [stateMark(site.state), el('p.quiet', site.reason)]
      : [
          `Last ${failures === 1 ? 'visit' : counted(failures, 'visit')} failed`,
          el('p.quiet', `Was ${site.state}`),
        ],
    since ? timeOf(since, day) : el('span.quiet', 'Just now'),
  ]
  const lead = 'They may have changed. None of them counts as removed.'
  return section('unseen', title, lead, listing(report, report.unseen, ['Site', 'Why', 'Since'], cellsOf))
}

export function noisySection(report) {
  const title = 'Noisiest sites'
  const period = report.since ? `since ${day(report.since)}` : 'in the last 30 days'
  if (report.noisy.length === 0) {
    return section('noisy', title, '', el('p.empty', `No site kept raising minor alerts ${period}.`))
  }
  const cellsOf = (site, { alerts, setting, quietens }) => [
    siteLink(site),
    figure(alerts),
    [el('code', setting), el('p.quiet', `Covers ${figure(quietens)} of ${figure(alerts)}`)],
  ]
  const lead = `Minor alerts ${period}, and a setting to quiet them.`
  return section('noisy', title, lead, listing(report, report.noisy, ['Site', 'Alerts', 'Setting'], cellsOf))
}
