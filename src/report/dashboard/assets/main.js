import { button, el } from './dom.js'
import { noisySection, takedownsSection, unseenSection } from './follow-ups.js'
import { countShortlisted, shortlistSection } from './shortlist.js'
import { sitePage } from './site-page.js'
import { siteTable } from './site-table.js'
import { statesSection } from './states.js'
import { counted, day, figure, moment, siteName } from './words.js'

function masthead() {
  const root = document.documentElement
  const showTheme = (dark) => {
    root.dataset.theme = dark ? 'dark' : 'light'
    toggle.textContent = dark ? 'Light theme' : 'Dark theme'
  }
  const toggle = button('', () => showTheme(root.dataset.theme !== 'dark'))
  const preference = matchMedia('(prefers-color-scheme: dark)')
  preference.addEventListener('change', () => showTheme(preference.matches))
  showTheme(preference.matches)
  return el(
    'header.masthead',
    el('span.wordmark', 'Revisitor'),
    el(
      'div.tools.screen-only',
      el('a', { href: 'sites.csv', download: '' }, 'CSV'),
      button('Print', () => print()),
      toggle,
    ),
  )
}

function keyFigures({ shortlist, sites, counts, takedowns, unseen }) {
  const high = countShortlisted(shortlist.filter(({ findings }) => findings[0].severity === 'high'))
  const withStatus = (wanted) => takedowns.filter(({ status }) => status === wanted).length
  const tile = (id, label, count, detail) =>
    el('a', { href: `#${id}` }, el('span', label), el('strong', figure(count)), el('span.quiet', detail))
  return el(
    'nav.figures',
    { 'aria-label': 'Sections' },
    tile('shortlist', 'On the shortlist', countShortlisted(shortlist), `${figure(high)} of high severity`),
    tile('sites', 'Live', counts.live, `of ${counted(sites.length, 'site')} watched`),
    takedowns.length > 0 &&
      tile(
        'takedowns',
        'Takedowns open',
        takedowns.length - withStatus('removed'),
        `of ${figure(takedowns.length)}; ${figure(withStatus('relapsed'))} back again`,
      ),
    tile('unseen', 'Could not be seen', unseen.length, 'blocked or unreachable'),
  )
}

function overview(report) {
  const table = siteTable(report)
  const period = report.since
    ? `${day(report.since)} to ${day(report.generatedAt)}`
    : `As of ${moment(report.generatedAt)}`
  return el(
    'div.overview',
    el('h1', report.title),
    el('p.subtitle', `${period} · ${counted(report.sites.length, 'site')} · UTC`),
    report.partial &&
      el('p.notice', 'This report was made from part of the history. Earlier changes are missing.'),
    keyFigures(report),
    el('div.pair.wide-first', shortlistSection(report), statesSection(report, table.showState)),
    takedownsSection(report),
    el('div.pair', unseenSection(report), noisySection(report)),
    table.node,
  )
}

/** A site's page has an address of its own, and going back returns to the same place in the overview. */
function followAddress(report, front, detail) {
  let left
  const show = () => {
    const site = report.sites.find(({ id }) => location.hash === `#site-${id}`)
    if (site) left ??= { top: scrollY, focused: document.activeElement }
    front.hidden = Boolean(site)
    detail.replaceChildren(...(site ? [sitePage(site, report)] : []))
    document.title = site ? `${siteName(site.url)} · ${report.title}` : report.title
    if (site) {
      detail.querySelector('h1').focus()
      scrollTo(0, 0)
    } else if (left) {
      left.focused.focus()
      scrollTo(0, left.top)
      left = undefined
    }
  }
  history.scrollRestoration = 'manual'
  addEventListener('hashchange', show)
  show()
}

function followKeys(front) {
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && front.hidden) location.hash = ''
    if (event.key !== '/' || front.hidden || event.target.matches('input')) return
    event.preventDefault()
    document.getElementById('search').focus()
  })
}

function start(report) {
  const front = overview(report)
  const detail = el('div')
  document.body.append(masthead(), el('main', front, detail))
  followAddress(report, front, detail)
  followKeys(front)
}

start(JSON.parse(document.getElementById('report').textContent))
