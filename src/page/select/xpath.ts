import { DOMImplementation, type Node as XmlNode } from '@xmldom/xmldom'
import xpath from 'xpath'
import type { DomNode, Match } from './document.ts'

/** XPath 1.0, as in a browser. Names match without their namespace, so a feed needs no prefixes. */
export function evaluateXPath(expression: string, roots: DomNode[]): Match[] {
  const document = new DOMImplementation().createDocument(null, '')
  const originals = new Map<unknown, DomNode>()
  const copy = (node: DomNode, parent: XmlNode): void => {
    if (node.type === 'text') originals.set(parent.appendChild(document.createTextNode(node.data)), node)
    if (!('attribs' in node)) return
    const element = document.createElement(localName(node.name))
    for (const [name, value] of Object.entries(node.attribs)) element.setAttribute(localName(name), value)
    originals.set(parent.appendChild(element), node)
    for (const child of node.children) copy(child, element)
  }
  const root = roots.find((node) => 'attribs' in node)
  if (root) copy(root, document)

  const result = xpath.select(withoutPrefixes(expression), document as never)
  if (!Array.isArray(result)) return result === '' || result === null ? [] : [String(result)]
  return result.map((node) => originals.get(node) ?? node.nodeValue ?? '')
}

function localName(name: string): string {
  return name.slice(name.lastIndexOf(':') + 1).replace(/^[^a-z_]|[^\w.-]/gi, '_') || '_'
}

function withoutPrefixes(expression: string): string {
  return expression.replace(/("[^"]*"|'[^']*')|[\w-]+:(?=[\w*])/g, (_prefix, literal = '') => literal)
}
