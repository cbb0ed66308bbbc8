import { checkDepth, checkElementCount, nestingError } from '../limits.ts'
import { ENDS_PARAGRAPH, HEADINGS, tagSet, VOID } from './tags.ts'
import type { Attributes, Branch, Node } from './tree.ts'

const CELL_WALLS = ['td', 'th', 'caption', 'table', 'template', 'object']
const PARAGRAPH = { ends: ['p'], walls: [...CELL_WALLS, 'button', 'noscript', 'iframe'] }
const CELL = { ends: ['td', 'th'], walls: ['table', 'template'] }
const SECTION = { ...CELL, ends: ['thead', 'tbody', 'tfoot', 'caption', 'colgroup'] }
const TERM = { ends: ['dd', 'dt'], walls: [...CELL_WALLS, 'dl'] }

/** Which open elements a start tag ends, unless one of the walls has been opened since. */
type ImpliedEnd = { ends: string[]; walls: string[] }
const IMPLIED_ENDS = new Map<string, ImpliedEnd>([
  ['a', { ends: ['a'], walls: [...CELL_WALLS, 'div', 'li', 'p'] }],
  ['body', { ends: ['head'], walls: [] }],
  ['li', { ends: ['li'], walls: [...CELL_WALLS, 'ul', 'ol', 'menu'] }],
  ['dd', TERM],
  ['dt', TERM],
  ['option', { ends: ['option'], walls: ['select'] }],
  ['optgroup', { ends: ['optgroup', 'option'], walls: ['select'] }],
  ['td', CELL],
  ['th', CELL],
  ['tr', { ...CELL, ends: ['tr', 'td', 'th', 'caption', 'colgroup'] }],
  ['thead', SECTION],
  ['tbody', SECTION],
  ['tfoot', SECTION],
])

const ONCE_ONLY = tagSet('html head body')
const HEAD_CONTENT = tagSet('base link meta noscript script style template title')
const TABLE_PARTS = tagSet('table thead tbody tfoot tr td th caption template')
const STYLING = tagSet('b big em font i nobr s small span strike strong tt u')
const FLATTEN_FROM_DEPTH = 128
const MAX_UNCLOSED = 10_000

/**
 * Builds a tree from tags, ending what a browser would end. htmlparser2's own parser looks only at
 * the innermost element, so a long list of `<li><b>item` would nest until it met the depth limit.
 */
export class TreeBuilder {
  readonly root: Branch = { name: '', attributes: {}, children: [] }
  private readonly stack: Branch[] = []
  /** Where each name stands in the stack, so that no tag costs a search. */
  private readonly depths = new Map<string, number[]>()
  private readonly seen = new Set<string>()
  /** Styling tags that were left empty, because so many before them were never closed. */
  private unclosed: string[] = []
  private count = 0

  text(text: string): void {
    const { children } = this.current()
    const last = children.length - 1
    if (last >= 0 && typeof children[last] === 'string') children[last] += text
    else this.append(text)
  }

  open(name: string, attributes: Attributes, selfClosing: boolean): void {
    checkElementCount(++this.count)
    if (ONCE_ONLY.has(name)) {
      if (this.seen.has(name) || this.stack.some((open) => !ONCE_ONLY.has(open.name))) return
      this.seen.add(name)
    }
    this.makeRoomFor(name)
    const branch: Branch = { name, attributes, children: [] }
    this.append(branch)
    if (VOID.has(name) || (selfClosing && this.maySelfClose(name))) return
    if (this.stack.length >= FLATTEN_FROM_DEPTH && STYLING.has(name)) {
      if (this.unclosed.push(name) > MAX_UNCLOSED) throw nestingError()
      return
    }
    const depths = this.depths.get(name)
    if (depths) depths.push(this.stack.length)
    else this.depths.set(name, [this.stack.length])
    checkDepth(this.stack.push(branch))
  }

  close(name: string): void {
    if (name === 'body' || name === 'html') return
    if (this.unclosed.at(-1) === name) this.unclosed.pop()
    else if (this.current().name === name) this.closeFrom(this.stack.length - 1)
    else if (name === 'br') this.open(name, {}, false)
    else if (HEADINGS.has(name)) this.end({ ends: [...HEADINGS], walls: CELL_WALLS })
    else if (TABLE_PARTS.has(name)) this.end({ ends: [name], walls: name === 'template' ? [] : ['table'] })
    else if (!STYLING.has(name)) this.end({ ends: [name], walls: CELL_WALLS })
    else this.end({ ends: [name], walls: [...CELL_WALLS, 'div', 'li', 'p'] })
  }

  /** Most elements have one child, and a push to an empty array makes room for seventeen. */
  private append(node: Node): void {
    const parent = this.current()
    if (parent.children.length === 0) parent.children = [node]
    else parent.children.push(node)
  }

  private makeRoomFor(name: string): void {
    if (this.current().name === 'head' && !HEAD_CONTENT.has(name)) this.closeFrom(this.stack.length - 1)
    const implied = IMPLIED_ENDS.get(name)
    if (implied) this.end(implied)
    if (ENDS_PARAGRAPH.has(name)) this.end(PARAGRAPH)
    if (name === 'tr' && this.current().name === 'table') this.open('tbody', {}, false)
  }

  /** The tokeniser reads what follows `<script/>` as markup, so the element must be empty. */
  private maySelfClose(name: string): boolean {
    const inForeignContent = this.depthOf('svg') >= 0 || this.depthOf('math') >= 0
    return inForeignContent || /^(?:svg|math|script|style|title|textarea|xmp)$/.test(name)
  }

  private end({ ends, walls }: ImpliedEnd): void {
    for (const name of ends) {
      const depth = this.depthOf(name)
      if (depth >= 0 && walls.every((wall) => this.depthOf(wall) <= depth)) this.closeFrom(depth)
    }
  }

  private closeFrom(depth: number): void {
    while (this.stack.length > depth) this.depths.get((this.stack.pop() as Branch).name)?.pop()
    if (depth < FLATTEN_FROM_DEPTH && this.unclosed.length > 0) this.unclosed = []
  }

  private depthOf(name: string): number {
    return this.depths.get(name)?.at(-1) ?? -1
  }

  private current(): Branch {
    return this.stack.at(-1) ?? this.root
  }
}
