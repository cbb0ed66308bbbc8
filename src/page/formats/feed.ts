import { textOf } from '../html/layout.ts'
import { parseHtml } from '../html/parse.ts'
import { type Branch, descendants, isBranch, type Node, ownText, walk } from '../html/tree.ts'
import type { Noise } from '../noise/noise.ts'
import { maskPhrases } from '../noise/phrases.ts'
import { withoutTracking } from '../noise/url.ts'
import { collapseSpace } from '../spacing.ts'
import { type Content, plainContent } from './content.ts'
import { layOutXml, parseXml } from './xml.ts'

const ITEM = /^(?:item|entry)$/
const BUILD_DETAIL = /^(?:lastBuildDate|pubDate|updated|dc:date|generator)$/

export function readFeed(served: string, noise: Noise): Content {
  const root = parseXml(served)
  let title: string | undefined
  walk(root, (branch) => {
    if (ITEM.test(branch.name)) return false
    title ??= fieldOf(branch, 'title') || undefined
    branch.children = branch.children.filter((child) => !isBranch(child) || !BUILD_DETAIL.test(child.name))
    return true
  })
  // Dates of items are fixed, even when an item is a minute old, so nothing here is a clock.
  const mask = (text: string): string => (/\d:\d\d/.test(text) ? text : maskPhrases(text, noise))
  const { markup } = layOutXml(root.children, mask)
  return plainContent(markup, textOfFeed(parseXml(markup).children), textOfFeed(root.children), title)
}

/** A line for each item: its title, its link and its summary. */
export function textOfFeed(nodes: Node[]): string {
  const items: Branch[] = []
  walk({ name: '', attributes: {}, children: nodes }, (branch) => {
    if (ITEM.test(branch.name)) items.push(branch)
    return !ITEM.test(branch.name)
  })
  return items.map(describeItem).filter(Boolean).join('\n')
}

function describeItem(item: Branch): string {
  const links = descendants(
    item,
    ({ name, attributes }) => name === 'link' && (attributes.rel ?? 'alternate') === 'alternate',
  )
  const link =
    links[0]?.attributes.href ?? (fieldOf(item, 'link') || fieldOf(item, 'guid') || fieldOf(item, 'id'))
  const summary = fieldOf(item, 'description') || fieldOf(item, 'summary') || fieldOf(item, 'content')
  const parts = [fieldOf(item, 'title'), withoutTracking(link), collapseSpace(textOf(parseHtml(summary)))]
  return parts.filter(Boolean).join(' | ')
}

function fieldOf({ children }: Branch, name: string): string {
  const field = children.filter(isBranch).find((child) => child.name === name)
  if (!field) return ''
  return collapseSpace(field.children.some(isBranch) ? textOf(field) : ownText(field)).trim()
}
