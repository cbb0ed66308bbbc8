import { Tokenizer } from 'htmlparser2'
import { checkAttributeCount } from '../limits.ts'
import type { Attributes, Branch } from './tree.ts'
import { TreeBuilder } from './tree-builder.ts'

const SOUND_NAME = /^[^"'<=\p{Cc}]+$/u

/** One pass of htmlparser2's tokeniser. Comments and declarations are left out. Throws LimitError. */
export function parseHtml(html: string): Branch {
  const builder = new TreeBuilder()
  let tag = ''
  let attributes: Attributes = {}
  let count = 0
  let name = ''
  let value = ''
  const nameAt = nameReader(html)
  const skip = (): void => {}
  const tokenizer = new Tokenizer(
    {},
    {
      ontext: (start, end) => builder.text(html.slice(start, end)),
      ontextentity: (codePoint) => builder.text(String.fromCodePoint(codePoint)),
      onopentagname(start, end) {
        tag = nameAt(start, end)
        attributes = {}
        count = 0
      },
      onattribname(start, end) {
        checkAttributeCount(++count)
        name = nameAt(start, end)
        value = ''
      },
      onattribdata(start, end) {
        value += html.slice(start, end)
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint)
      },
      onattribend() {
        if (!(name in attributes) && SOUND_NAME.test(name)) attributes[name] = value
      },
      onopentagend: () => builder.open(tag, attributes, false),
      onselfclosingtag: () => builder.open(tag, attributes, true),
      onclosetag: (start, end) => builder.close(nameAt(start, end)),
      oncdata: skip,
      oncomment: skip,
      ondeclaration: skip,
      onprocessinginstruction: skip,
      onend: skip,
    },
  )
  tokenizer.write(html)
  tokenizer.end()
  return builder.root
}

/** Gives the same string for every use of a name, which makes all later look-ups of it quicker. */
function nameReader(html: string): (start: number, end: number) => string {
  const names = new Map<string, string>()
  return (start, end) => {
    const served = html.slice(start, end)
    const known = names.get(served)
    if (known !== undefined) return known
    const name = served.toLowerCase()
    names.set(served, name)
    return name
  }
}
