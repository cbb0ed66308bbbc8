import { decodeHTML, decodeHTMLAttribute } from 'entities/decode'
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2'
import { checkAttributeCount } from '../limits.ts'
import { type Name, nameReader } from './names.ts'
import type { Attributes, Branch } from './tree.ts'
import { TreeBuilder } from './tree-builder.ts'

/** One pass of htmlparser2's tokeniser. Comments and declarations are left out. Throws LimitError. */
export function parseHtml(html: string): Branch {
  const reader = new TokenReader(html)
  // Looking for no entities, the tokeniser passes over text in a tighter loop.
  const tokenizer = new Tokenizer({ decodeEntities: false }, reader)
  tokenizer.write(html)
  tokenizer.end()
  return reader.builder.root
}

class TokenReader implements TokenizerCallbacks {
  readonly builder = new TreeBuilder()
  private readonly html: string
  private readonly nameAt: (start: number, end: number) => Name
  private tag!: Name
  private attribute!: Name
  private attributes: Attributes = {}
  private count = 0
  private value = ''
  private inRawText = false
  private nextAmpersand = -1

  constructor(html: string) {
    this.html = html
    this.nameAt = nameReader(html)
  }

  ontext(start: number, end: number): void {
    const text = this.html.slice(start, end)
    this.builder.text(!this.inRawText && this.hasAmpersand(start, end) ? decodeHTML(text) : text)
  }

  onopentagname(start: number, end: number): void {
    this.tag = this.nameAt(start, end)
    this.attributes = {}
    this.count = 0
  }

  onattribname(start: number, end: number): void {
    checkAttributeCount(++this.count)
    this.attribute = this.nameAt(start, end)
    this.value = ''
  }

  onattribdata(start: number, end: number): void {
    const value = this.html.slice(start, end)
    this.value = this.hasAmpersand(start, end) ? decodeHTMLAttribute(value) : value
  }

  onattribend(): void {
    const { name, sound } = this.attribute
    if (sound && !(name in this.attributes)) this.attributes[name] = this.value
  }

  onopentagend(): void {
    this.builder.open(this.tag.name, this.attributes, false)
    this.inRawText = this.tag.opensRawText
  }

  onselfclosingtag(): void {
    this.builder.open(this.tag.name, this.attributes, true)
  }

  onclosetag(start: number, end: number): void {
    this.inRawText = false
    this.builder.close(this.nameAt(start, end).name)
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  /** Tokens come in order, so one search serves until its find has been passed. */
  private hasAmpersand(start: number, end: number): boolean {
    if (this.nextAmpersand < start) {
      const found = this.html.indexOf('&', start)
      this.nextAmpersand = found < 0 ? this.html.length : found
    }
    return this.nextAmpersand < end
  }
}
