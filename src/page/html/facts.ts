import type { Element } from '../page.ts'
import { collapseSpace } from '../spacing.ts'
import { isShown, tagSet } from './tags.ts'
import { type Branch, descendants, isBranch, ownText, walk } from './tree.ts'

const ACTIVE = tagSet(
  'a base button embed form frame iframe img input label link meta object script select textarea',
)
const LABELLED = tagSet('a button label')
const DESCRIBING = /(?:^|:)(?:description|title|site_name|keywords|application-name)$/i
const MAX_LABEL = 200

/** What a page says beside its text. Take it before the tree is cleaned, to have it as served. */
export function factsOf(root: Branch): { title: string; elements: Element[]; mentions: string[] } {
  const elements = descendants(root, ({ name }) => ACTIVE.has(name)).map((branch) => ({
    name: branch.name,
    attributes: branch.attributes,
    text: contentOf(branch),
  }))
  const mentions = elements.flatMap(mentionsIn).map((mention) => collapseSpace(mention).trim())
  return { title: titleOf(root), elements, mentions: [...new Set(mentions)].filter(Boolean) }
}

export function isDescription(attributes: Record<string, string>): boolean {
  return DESCRIBING.test(attributes.name ?? attributes.property ?? '')
}

/** The start of an element's text, on one line. */
export function labelOf(branch: Branch): string {
  return collapseSpace(leadingText(branch)).trim().slice(0, MAX_LABEL)
}

/** It stops at a nested link or button, which keeps the work linear. */
function leadingText(branch: Branch): string {
  let text = ''
  for (const child of branch.children) {
    if (text.length > MAX_LABEL) break
    if (!isBranch(child)) text += collapseSpace(child.slice(0, MAX_LABEL * 10))
    else if (isShown(child) && !ACTIVE.has(child.name)) text += leadingText(child)
  }
  return text
}

function contentOf(branch: Branch): string {
  if (branch.name === 'script') return ownText(branch)
  return LABELLED.has(branch.name) ? labelOf(branch) : ''
}

export function titleOf(root: Branch): string {
  let title: Branch | undefined
  walk(root, (branch) => {
    if (branch.name === 'title') title ??= branch
    return !title && branch.name !== 'svg'
  })
  return title ? collapseSpace(ownText(title)).trim() : ''
}

function mentionsIn({ name, attributes }: Element): string[] {
  if (name === 'meta' && isDescription(attributes)) return [attributes.content ?? '']
  if (name === 'img') {
    const sources = [attributes['data-src'] ?? attributes.src, attributes.srcset?.trim().split(/\s/, 1)[0]]
    return [attributes.alt ?? '', ...sources.map((source) => imageName(source ?? ''))]
  }
  const isButton = name === 'input' && /^(?:submit|button|image)$/i.test(attributes.type ?? '')
  return isButton ? [attributes.value ?? attributes.alt ?? ''] : [attributes.placeholder ?? '']
}

export function imageName(source: string): string {
  if (source.startsWith('data:')) return ''
  const path = source.split(/[?#]/, 1)[0] as string
  return path.slice(path.lastIndexOf('/') + 1).replaceAll('%20', ' ')
}
