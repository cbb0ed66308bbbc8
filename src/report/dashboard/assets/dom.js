/** Strings become text nodes, and nothing here parses HTML, so watched text can only ever be text. */
export function el(selector, ...contents) {
  const [tag, ...classes] = selector.split('.')
  const node = document.createElement(tag)
  node.classList.add(...classes)
  for (const content of contents.flat(2)) {
    if (content instanceof Node || typeof content === 'string') node.append(content)
    else if (content) setAttributes(node, content)
  }
  return node
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value)
    else if (name === 'style') Object.assign(node.style, value)
    else if (value !== undefined) node.setAttribute(name, value)
  }
}

export function button(label, click, attributes) {
  return el('button', { type: 'button', click }, attributes, label)
}

export function section(id, title, lead, ...contents) {
  return el(
    'section',
    { id, 'aria-labelledby': `${id}-title` },
    el('h2', { id: `${id}-title` }, title),
    lead && el('p.lead', lead),
    ...contents,
  )
}

/** Each cell carries its heading, which a phone shows in place of the header row. */
export function tableRow(headings, cells) {
  return el(
    'tr',
    cells.map((cell, index) => el('td', { 'data-label': headings[index] }, cell)),
  )
}

export function tableOf(headings, body) {
  const header = headings.map((heading) => el('th', { scope: 'col' }, heading))
  return el('table.rows', el('thead', el('tr', header)), body)
}

/** Past this many rows, paper is the wrong medium. */
export const PRINTED_ROWS = 500
const SHOWN_AT_A_TIME = 100

/** Fills `container` with the first few items, and gives the control that adds more. */
export function showGradually(container, items, render, first) {
  const more = button('', () => {
    const next = container.children.length
    show(next + SHOWN_AT_A_TIME)
    container.children[next].querySelector('a')?.focus()
  })
  const rest = el('span.print-only')
  function show(count) {
    while (container.children.length > count) container.lastChild.remove()
    container.append(...items.slice(container.children.length, count).map(render))
    const left = items.length - container.children.length
    more.textContent = `Show more (${left.toLocaleString('en-GB')} left)`
    rest.textContent = `And ${left.toLocaleString('en-GB')} more.`
    control.hidden = left === 0
  }
  const control = el('p.more', more, rest)
  let onScreen = first
  addEventListener('beforeprint', () => {
    onScreen = container.children.length
    show(PRINTED_ROWS)
  })
  addEventListener('afterprint', () => show(onScreen))
  show(first)
  return control
}
