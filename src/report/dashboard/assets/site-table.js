import { button, el, PRINTED_ROWS, section, tableRow } from './dom.js'
import { severityMark, siteLink, stateMark, stateStrip, tags, timeOf } from './marks.js'
import { capitalised, day, figure, SEVERITY_ORDER, siteName } from './words.js'

const PAGE_SIZE = 25
const NO_ALERT = 'no alert'

const severityOf = (site) => site.lastFinding?.severity ?? NO_ALERT
const urgencyOf = (site) => [...SEVERITY_ORDER, NO_ALERT].reverse().indexOf(severityOf(site))

const COLUMNS = [
  { heading: 'Site', key: (site) => siteName(site.url), direction: 1 },
  { heading: 'State', key: (site) => site.state, direction: 1 },
  { heading: 'History' },
  { heading: 'Last change', key: (site) => site.lastChange ?? '', direction: -1 },
  { heading: 'Last finding', key: (site) => `${urgencyOf(site)}${site.lastFinding?.at}`, direction: -1 },
]
const HEADINGS = COLUMNS.map(({ heading }) => heading)

/** Also undoes defanging, since names get pasted from issues. */
const searchable = (text) => text.toLowerCase().replaceAll('[.]', '.').replaceAll('hxxp', 'http')

/** Gives the section, and a way to narrow it to one state. */
export function siteTable(report) {
  const view = { column: COLUMNS[3], direction: -1, page: 0, size: PAGE_SIZE }
  const filters = filterControls(report, () => update({ page: 0 }))
  const headers = COLUMNS.map((column) => columnHeader(column, view, update))
  const body = el('tbody')
  const status = el('p.quiet', { role: 'status' })
  const previous = button('Previous', () => turnTo(view.page - 1))
  const next = button('Next', () => turnTo(view.page + 1))
  const table = el('table.rows.sites', { tabindex: -1 }, el('thead', el('tr', headers)), body)

  function turnTo(page) {
    update({ page })
    table.focus()
    table.scrollIntoView()
  }
  function update(changes) {
    Object.assign(view, changes)
    const found = sortSites(filters.apply(), view)
    const start = view.size === PAGE_SIZE ? view.page * PAGE_SIZE : 0
    const shown = found.slice(start, start + view.size)
    body.replaceChildren(...shown.map((site) => siteRow(site, report)))
    status.textContent =
      found.length === 0
        ? 'No site matches.'
        : `${figure(start + 1)}–${figure(start + shown.length)} of ${figure(found.length)}`
    previous.disabled = start === 0
    next.disabled = start + shown.length === found.length
    const order = view.direction > 0 ? 'ascending' : 'descending'
    for (const [index, header] of headers.entries())
      header.ariaSort = COLUMNS[index] === view.column ? order : null
  }
  addEventListener('beforeprint', () => update({ size: PRINTED_ROWS }))
  addEventListener('afterprint', () => update({ size: PAGE_SIZE }))
  update({})
  const node = section('sites', 'All sites', '', filters.node, table, el('div.pager', status, previous, next))
  return { node, showState: filters.showState }
}

function columnHeader(column, view, update) {
  const sort = () =>
    update({ column, direction: view.column === column ? -view.direction : column.direction, page: 0 })
  return el(
    'th',
    { scope: 'col' },
    column.key ? button(column.heading, sort, { class: 'plain' }) : column.heading,
  )
}

function sortSites(sites, { column, direction }) {
  const keyed = sites.map((site) => ({ site, key: column.key(site) }))
  return keyed.sort((a, b) => direction * ((a.key > b.key) - (a.key < b.key))).map(({ site }) => site)
}

function filterControls({ sites, counts }, changed) {
  const choice = (values, label = capitalised) =>
    el(
      'select',
      el('option', { value: '' }, 'All'),
      values.map((value) => el('option', { value }, label(value))),
    )
  const search = el('input', { id: 'search', type: 'search', placeholder: 'URL, title, note or finding' })
  const category = choice([...new Set(sites.flatMap((site) => site.categories))].sort(), String)
  const state = choice(Object.keys(counts))
  const severity = choice([...SEVERITY_ORDER, NO_ALERT])
  const texts = sites.map((site) =>
    searchable([site.url, site.title, site.note, site.lastFinding?.summary, ...site.categories].join(' ')),
  )
  const labelled = Object.entries({ Search: search, Category: category, State: state, Severity: severity })
  return {
    node: el(
      'div.filters',
      { role: 'search', input: changed },
      labelled.map(([label, control]) => el('label', el('span', label), control)),
    ),
    apply() {
      const words = searchable(search.value).split(/\s+/)
      return sites.filter(
        (site, index) =>
          (!category.value || site.categories.includes(category.value)) &&
          (!state.value || site.state === state.value) &&
          (!severity.value || severityOf(site) === severity.value) &&
          words.every((word) => texts[index].includes(word)),
      )
    },
    showState(name) {
      for (const [, control] of labelled) control.value = control === state ? name : ''
      changed()
      state.focus()
      state.closest('section').scrollIntoView()
    },
  }
}

function siteRow(site, { from, generatedAt }) {
  const finding = site.lastFinding
  return tableRow(HEADINGS, [
    [siteLink(site), el('p.quiet', tags(site.categories), el('bdi', site.title))],
    stateMark(site.state),
    stateStrip(site, from, generatedAt),
    site.lastChange && timeOf(site.lastChange, day),
    finding && el('div.finding', severityMark(finding.severity), el('bdi', finding.summary)),
  ])
}
