import { button, el, section } from './dom.js'
import { stateMark } from './marks.js'
import { capitalised, day, figure, shortDay } from './words.js'

export function statesSection(report, showState) {
  const charted = Object.keys(report.counts).filter((state) =>
    report.chart.some(({ counts }) => counts[state]),
  )
  const listed = Object.keys(report.counts).filter((state) => report.counts[state] || charted.includes(state))
  const [first, last] = [day(report.from), day(report.generatedAt)]
  return section(
    'states',
    'Sites by state',
    first === last ? `On ${last}.` : `From ${first} to ${last}.`,
    charted.length > 0 && [stackedChart(report.chart, charted), chartFigures(report.chart, charted)],
    el(
      'table.counts',
      el(
        'thead',
        el('tr', el('th', 'State'), el('th', 'Now'), el('th', `Since ${shortDay(report.chart[0].at)}`)),
      ),
      el(
        'tbody',
        listed.map((state) => countRow(report, state, showState)),
      ),
    ),
  )
}

function countRow({ counts, chart }, state, showState) {
  const growth = state === 'unvisited' ? 0 : counts[state] - chart[0].counts[state]
  return el(
    'tr',
    el(
      'th',
      { scope: 'row' },
      button(stateMark(state), () => showState(state), { class: 'plain' }),
    ),
    el('td', figure(counts[state])),
    el('td.quiet', growth === 0 ? '–' : `${growth > 0 ? '+' : '−'}${figure(Math.abs(growth))}`),
  )
}

/** The least even, round number that the tallest column fits under. */
function axisTop(most) {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(most)) / 2.5)
  return Math.ceil(most / step) * step
}

function stackedChart(chart, states) {
  const totalOf = ({ counts }) => states.reduce((sum, state) => sum + counts[state], 0)
  const top = axisTop(Math.max(...chart.map(totalOf)))
  const column = ({ at, counts }) => {
    const present = states.filter((state) => counts[state] > 0)
    return el(
      'div.column',
      {
        title: [day(at), ...present.map((state) => `${capitalised(state)}: ${figure(counts[state])}`)].join(
          '\n',
        ),
      },
      present.map((state) =>
        el(`span.is-${state}`, { style: { height: `${(100 * counts[state]) / top}%` } }),
      ),
    )
  }
  const ticks = [...new Set([chart[0], chart[Math.floor((chart.length - 1) / 2)], chart.at(-1)])]
  return el(
    'div.chart',
    { role: 'img', 'aria-label': 'Sites in each state over time. The figures follow as a table.' },
    el(
      'div.scale',
      [top, top / 2, 0].map((count) => el('span', figure(count))),
    ),
    el('div.columns', { style: { columnGap: `${20 / chart.length}%` } }, chart.map(column)),
    el(
      'div.axis',
      ticks.map(({ at }) => el('span', shortDay(at))),
    ),
  )
}

function chartFigures(chart, states) {
  const header = ['Day', ...states.map(capitalised)].map((heading) => el('th', { scope: 'col' }, heading))
  const row = ({ at, counts }) =>
    el(
      'tr',
      el('th', { scope: 'row' }, day(at)),
      states.map((state) => el('td', figure(counts[state]))),
    )
  return el(
    'details.screen-only',
    el('summary', 'The chart as a table'),
    el(
      'div.scrolls',
      { tabindex: 0 },
      el('table.counts', el('thead', el('tr', header)), el('tbody', chart.map(row))),
    ),
  )
}
