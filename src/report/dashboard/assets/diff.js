import { el } from './dom.js'

/** Old beside new. Removed words are struck through and added ones underlined, as well as tinted. */
export function sideBySide(rows) {
  return el(
    'table.diff',
    el('thead', el('tr', el('th', { scope: 'col' }, 'Before'), el('th', { scope: 'col' }, 'After'))),
    el('tbody', rows.map(diffRow)),
  )
}

function diffRow(row) {
  if (row.kind === 'gap') return el('tr.gap', el('td', { colspan: 2 }, '⋯'))
  if (row.kind === 'same') return el('tr.same', el('td', row.text), el('td', row.text))
  return el('tr', diffCell('td.removed', 'del', row.before), diffCell('td.added', 'ins', row.after))
}

function diffCell(selector, mark, pieces) {
  if (!pieces) return el('td')
  // Where the whole line is new, marking every word only makes it harder to read.
  const edited = pieces.some(({ text, changed }) => !changed && text.trim())
  return el(
    selector,
    pieces.map(({ text, changed }) => (changed && edited ? el(mark, text) : text)),
  )
}

export function screenshotPair({ before, after }) {
  const picture = (src, caption) =>
    el(
      'figure',
      el('figcaption', caption),
      src
        ? el('img', { src, alt: `Screenshot ${caption.toLowerCase()} the change` })
        : el('p.empty', 'No earlier screenshot'),
    )
  return el('div.screenshots', picture(before, 'Before'), picture(after, 'After'))
}
