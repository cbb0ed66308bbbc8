import { type CheerioAPI, load } from 'cheerio'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { escapeText } from '../html/line.ts'
import { checkDepth } from '../limits.ts'
import { withinTime } from '../time-limit.ts'

export type DomNode = ReturnType<CheerioAPI['root']>[number]['children'][number]
/** A node, or the value of an attribute or an XPath expression. */
export type Match = DomNode | string

const XPATH = 'xpath:'
const SECONDS = 5

/** The tree that a browser would build, so that a selector copied from its inspector works. */
export class Document {
  private readonly $: CheerioAPI

  constructor(markup: string, isXml: boolean) {
    let depth = -2
    const treeAdapter = { ...adapter, onItemPush: () => checkDepth(++depth), onItemPop: () => depth-- }
    this.$ = load(markup, isXml ? { xml: true } : { treeAdapter })
  }

  /** Every match, in document order. A JSONPath matches nothing here. */
  async find(selector: string): Promise<Match[]> {
    if (selector.startsWith('$')) return []
    const what = `the selector ${selector}`
    if (!selector.startsWith(XPATH))
      return withinTime(what, SECONDS, () => this.$.root().find(selector).toArray())
    const { evaluateXPath } = await import('./xpath.ts')
    return withinTime(what, SECONDS, () => evaluateXPath(selector.slice(XPATH.length), this.roots()))
  }

  roots(): DomNode[] {
    return this.$.root().contents().toArray()
  }

  markupOf(match: Match): string {
    return typeof match === 'string' ? escapeText(match) : this.$.html(match)
  }

  remove(matches: Match[]): void {
    this.$(matches.filter((match) => typeof match !== 'string')).remove()
  }
}

/** Whether a match lies inside one of the given nodes. */
export function isInside(match: Match, nodes: ReadonlySet<Match>): boolean {
  if (typeof match === 'string') return false
  for (let parent = match.parent; parent; parent = parent.parent) {
    if (nodes.has(parent)) return true
  }
  return false
}
