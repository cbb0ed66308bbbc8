import { screenshotPair, sideBySide } from './diff.js'
import { el, section } from './dom.js'
import { severityMark, stateChange, stateMark, stateStrip, tags, timeOf } from './marks.js'
import { capitalised, counted, day, siteName } from './words.js'

export function sitePage(site, report) {
  return el(
    'article',
    el('a.back.screen-only', { href: '#' }, '← Back to the report'),
    el('h1', { tabindex: -1 }, siteName(site.url)),
    site.title && el('p.subtitle', el('bdi', site.title)),
    el('p.meta', stateMark(site.state), tags(site.categories), site.note && el('span', site.note)),
    factList(site),
    site.spans.length > 0 && [statesOverTime(site, report), versionList(site)],
  )
}

function factList(site) {
  const facts = [
    ['URL', site.url],
    ...site.facts,
    ...(site.visitedAt ? [['Last visit', timeOf(site.visitedAt)]] : []),
  ]
  return el(
    'dl.facts',
    facts.map(([name, value]) => el('div', el('dt', name), el('dd', value))),
  )
}

function statesOverTime(site, report) {
  const from = [site.spans[0][0], report.from].sort()[1]
  return section(
    'site-states',
    'States over time',
    '',
    stateStrip(site, from, report.generatedAt),
    el('div.axis', timeOf(from, day), timeOf(report.generatedAt, day)),
    el(
      'ol.spans',
      site.spans.map(([time, state]) => el('li', stateMark(state), el('span.quiet', ` from ${day(time)}`))),
    ),
  )
}

function versionList(site) {
  return section(
    'site-versions',
    'Versions',
    '',
    site.events.length > 0
      ? el('ol.versions', site.events.map(versionItem))
      : el('p.empty', 'Nothing changed in this period.'),
    site.earlierEvents > 0 &&
      el(
        'p.quiet',
        `${counted(site.earlierEvents, 'earlier version')}: see `,
        el('code', 'revisitor history'),
        '.',
      ),
  )
}

function versionItem(event) {
  const inFull = el('code', `revisitor diff --to ${event.commit}`)
  return el(
    'li',
    el(
      'div.headline',
      el('h3', timeOf(event.at)),
      stateChange(event.before, event.state),
      el('code', event.commit),
    ),
    event.findings.map(({ severity, summary }) =>
      el('div.finding', severityMark(severity), el('bdi', summary)),
    ),
    event.remark && el('p.quiet', capitalised(event.remark)),
    event.screenshots && screenshotPair(event.screenshots),
    event.diff && sideBySide(event.diff.rows),
    event.diff?.cut &&
      el('p.quiet', 'This diff is cut short. For all of it, give this site to ', inFull, '.'),
    event.diffLeftOut && el('p.quiet', 'No diff is included. To see it, give this site to ', inFull, '.'),
  )
}
