import { Parser } from 'htmlparser2'
import { escapeText } from '../html/line.ts'
import { type Branch, isBranch, type Node } from '../html/tree.ts'
import { checkAttributeCount, checkDepth, checkElementCount } from '../limits.ts'
import type { Noise } from '../noise/noise.ts'
import { maskPhrases } from '../noise/phrases.ts'
import { collapseSpace } from '../spacing.ts'
import { type Content, plainContent } from './content.ts'

type TextMask = (text: string) => string

/** Declarations are skipped, so an entity that a document defines is never expanded or fetched. */
export function parseXml(xml: string): Branch {
  const stack: Branch[] = [{ name: '', attributes: {}, children: [] }]
  const siblings = (): Node[] => (stack.at(-1) as Branch).children
  let elements = 0
  let attributeCount = 0
  const parser = new Parser(
    {
      onattribute: () => checkAttributeCount(++attributeCount),
      onopentag(name, attributes) {
        const branch = { name, attributes, children: [] }
        attributeCount = 0
        checkElementCount(++elements)
        checkDepth(stack.length)
        siblings().push(branch)
        stack.push(branch)
      },
      onclosetag: () => stack.length > 1 && stack.pop(),
      ontext(text) {
        const nodes = siblings()
        if (typeof nodes.at(-1) === 'string') nodes[nodes.length - 1] += text
        else nodes.push(text)
      },
    },
    { xmlMode: true },
  )
  parser.end(xml)
  return stack[0] as Branch
}

/** An element per line. Attributes count as text, since XML often keeps its data in them. */
export function layOutXml(nodes: Node[], mask: TextMask = (text) => text): { markup: string; text: string } {
  const markup: string[] = []
  const text: string[] = []
  const tidy = (value: string): string => mask(collapseSpace(value).trim())
  const write = (node: Node): void => {
    if (!isBranch(node)) {
      markup.push(escapeText(tidy(node)))
      text.push(tidy(node))
      return
    }
    const pairs = Object.keys(node.attributes)
      .sort()
      .map((name) => [name, tidy(node.attributes[name] as string)] as const)
    const attributes = pairs.map(
      ([name, value]) => ` ${name}="${escapeText(value).replaceAll('"', '&quot;')}"`,
    )
    const data = pairs.filter(([name]) => !/^(?:xmlns|xsi:)/.test(name)).map((pair) => pair.join('='))
    const isLeaf = !node.children.some(isBranch)
    const content = isLeaf ? tidy(node.children.join('')) : ''
    markup.push(
      `<${node.name}${attributes.join('')}>${isLeaf ? `${escapeText(content)}</${node.name}>` : ''}`,
    )
    if (data.length > 0 || content !== '') text.push(`${node.name}: ${[...data, content].join(' ').trim()}`)
    if (isLeaf) return
    node.children.forEach(write)
    markup.push(`</${node.name}>`)
  }
  nodes.forEach(write)
  return { markup: markup.filter(Boolean).join('\n'), text: text.filter(Boolean).join('\n') }
}

export function readXml(served: string, noise: Noise): Content {
  const { children } = parseXml(served)
  const { markup, text } = layOutXml(children, (value) => maskPhrases(value, noise))
  return plainContent(markup, text, layOutXml(children).text)
}
