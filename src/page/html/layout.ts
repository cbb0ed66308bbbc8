import { collapseSpace, tidyLines } from '../spacing.ts'
import { type Line, markupOfLine, startTag } from './line.ts'
import { BLOCKS, isShown, RAW_TEXT, tagSet, VOID } from './tags.ts'
import { type Branch, isBranch, type Node, ownText } from './tree.ts'

/** `fullText` is the text before `mask` was applied. */
type Layout = { markup: string; text: string; fullText: string }
type LineMask = (line: Line) => Line

/** Style sheets set these apart, so two in a row are two words even with no space between. */
const CONTROLS = tagSet('a button label')

/** Writes nodes out a block per line, as markup and as visible text. */
export function layOut(nodes: Node[], mask: LineMask = (line) => line): Layout {
  const writer = new LineWriter(mask)
  writer.write(nodes, false)
  writer.endLine()
  const text = writer.text.join('\n')
  const unmasked = writer.text.every((line, index) => line === writer.fullText[index])
  return { markup: writer.markup.join('\n'), text, fullText: unmasked ? text : writer.fullText.join('\n') }
}

export function textOf(branch: Branch): string {
  return layOut(branch.children).text
}

/** It shows its value, as in "Sold out". */
function isPushButton({ name, attributes }: Branch): boolean {
  return name === 'input' && /^(?:submit|button|reset)$/i.test(attributes.type ?? '')
}

class LineWriter {
  readonly markup: string[] = []
  readonly text: string[] = []
  readonly fullText: string[] = []
  private readonly mask: LineMask
  private line: Line = { text: '', tags: [] }
  private afterSpace = true
  private afterControl = false

  constructor(mask: LineMask) {
    this.mask = mask
  }

  write(nodes: Node[], preformatted: boolean): void {
    for (const node of nodes) {
      if (!isBranch(node)) this.writeText(node, preformatted)
      else if (!isShown(node)) this.writeUnshown(node)
      else if (RAW_TEXT.has(node.name)) this.writeRawText(node)
      else if (isPushButton(node))
        this.writeAlone(startTag(node.name, node.attributes), tidyLines(node.attributes.value ?? ''))
      else this.writeElement(node, preformatted || node.name === 'pre')
    }
  }

  endLine(): void {
    if (this.line.text === '' && this.line.tags.length === 0) return
    const full = { text: this.line.text.trimEnd(), tags: this.line.tags }
    const masked = full.text === '' ? full : this.mask(full)
    this.markup.push(markupOfLine(masked))
    if (full.text !== '') {
      this.text.push(masked.text)
      this.fullText.push(full.text)
    }
    this.line = { text: '', tags: [] }
    this.afterSpace = true
  }

  private writeElement({ name, attributes, children }: Branch, preformatted: boolean): void {
    const block = BLOCKS.has(name)
    if (block) this.endLine()
    else if (this.afterControl && CONTROLS.has(name)) this.addText(' ')
    this.addTag(startTag(name, attributes))
    this.write(children, preformatted)
    if (!VOID.has(name)) this.addTag(`</${name}>`)
    if (block || name === 'br') this.endLine()
    else if (CONTROLS.has(name)) this.afterControl = true
  }

  /** It gets a line of its own, unless that would split a sentence. */
  private writeUnshown(branch: Branch): void {
    const { name, attributes, children } = branch
    const content = RAW_TEXT.has(name) ? ownText(branch) : layOut(children, this.mask).markup
    const alone = this.line.text === ''
    if (alone) this.endLine()
    this.addTag(startTag(name, attributes) + (VOID.has(name) ? '' : `${content}</${name}>`))
    if (alone) this.endLine()
  }

  private writeRawText(branch: Branch): void {
    const text = tidyLines(ownText(branch))
    this.writeAlone(`${startTag(branch.name, branch.attributes)}${text}</${branch.name}>`, text)
  }

  private writeAlone(markup: string, text: string): void {
    this.endLine()
    this.markup.push(markup)
    if (text === '') return
    this.text.push(text)
    this.fullText.push(text)
  }

  private writeText(text: string, preformatted: boolean): void {
    if (!preformatted) {
      this.addText(text)
      return
    }
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) this.endLine()
      this.addText(part)
    }
  }

  private addText(served: string): void {
    let text = collapseSpace(served)
    if (this.afterSpace && text.startsWith(' ')) text = text.slice(1)
    if (text === '') return
    this.line.text += text
    this.afterSpace = text.endsWith(' ')
    this.afterControl = false
  }

  private addTag(markup: string): void {
    this.line.tags.push({ at: this.line.text.length, markup })
  }
}
