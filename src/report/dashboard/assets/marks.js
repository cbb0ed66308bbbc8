import { el } from './dom.js'
import { capitalised, day, moment, STATE_MEANINGS, siteName } from './words.js'

export function stateMark(state) {
  return el('span.state', { title: STATE_MEANINGS[state] }, el(`i.swatch.is-${state}`), capitalised(state))
}

export function stateChange(before, after) {
  if (!before || before === after) return stateMark(after)
  return el(
    'span.change',
    stateMark(before),
    el('span', { role: 'img', 'aria-label': 'to' }, '→'),
    stateMark(after),
  )
}

export function severityMark(severity) {
  return el(`span.severity.is-${severity}`, capitalised(severity))
}

/** Leads to the site's page in this report, never to the site. */
export function siteLink(site) {
  const parts = siteName(site.url).split(/(?=[/?])/)
  return el(
    'a.site',
    { href: `#site-${site.id}` },
    parts.map((part) => [el('wbr'), part]),
  )
}

export function tags(names) {
  return names.map((name) => el('span.tag', name))
}

export function timeOf(time, format = moment) {
  return el('time', { datetime: time }, format(time))
}

/** A site's states from `from` to the time of the report, each as wide as it lasted. */
export function stateStrip(site, from, to) {
  const start = Date.parse(from)
  const edges = [...site.spans.map(([time]) => Math.max(start, Date.parse(time))), Date.parse(to)]
  const share = (begin, end) => ({
    flexGrow: (100 * Math.max(1, end - begin)) / Math.max(1, edges.at(-1) - start),
  })
  const labels = site.spans.map(([time, state]) => `${capitalised(state)} from ${day(time)}`)
  return el(
    'div.strip',
    { role: 'img', 'aria-label': labels.join(', ') || 'Not yet visited' },
    edges[0] - start > (edges.at(-1) - start) / 100 &&
      el('span.before-watching', { style: share(start, edges[0]) }),
    site.spans.map(([, state], index) =>
      el(`span.is-${state}`, { title: labels[index], style: share(edges[index], edges[index + 1]) }),
    ),
  )
}
