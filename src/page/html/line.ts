import type { Attributes } from './tree.ts'

/** A block's visible text, and the tags that stand at offsets in it. */
export type Line = { text: string; tags: { at: number; markup: string }[] }

export type Replacement = { start: number; end: number; text: string }

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

export function escapeText(text: string): string {
  return hasSpecials(text) ? text.replace(/[&<>]/g, (character) => ENTITIES[character] as string) : text
}

/** Little text has any, and these three searches take far less time than one pattern. */
function hasSpecials(text: string): boolean {
  return text.includes('&') || text.includes('<') || text.includes('>')
}

/** Attributes are sorted, as some servers write them in no fixed order. */
export function startTag(name: string, attributes: Attributes): string {
  let tag = `<${name}`
  const keys = Object.keys(attributes)
  for (const key of keys.length > 1 ? keys.sort() : keys) {
    const value = attributes[key] as string
    tag += value === '' ? ` ${key}` : ` ${key}="${escapeValue(value)}"`
  }
  return `${tag}>`
}

function escapeValue(value: string): string {
  return /[&"<>]/.test(value) ? escapeText(value).replaceAll('"', '&quot;') : value
}

/** A space next to tags always goes after end tags and before start tags, wherever it was served. */
export function markupOfLine({ text, tags }: Line): string {
  const escaped = hasSpecials(text) ? escapeText : (plain: string) => plain
  let markup = ''
  let cursor = 0
  for (const tag of tags) {
    let at = tag.at
    if (tag.markup.startsWith('</')) at -= text[at - 1] === ' ' ? 1 : 0
    else at += text[at] === ' ' ? 1 : 0
    if (at > cursor) {
      markup += escaped(text.slice(cursor, at))
      cursor = at
    }
    markup += tag.markup
  }
  return markup + escaped(text.slice(cursor))
}

/** Replacements are in order and do not overlap. Tags inside one move to its end. */
export function replaceInLine(line: Line, replacements: Replacement[]): Line {
  const tags: Line['tags'] = []
  let text = ''
  let cursor = 0
  const moveTags = (upTo: number, place: (at: number) => number): void => {
    for (let tag = line.tags[tags.length]; tag && tag.at <= upTo; tag = line.tags[tags.length]) {
      tags.push({ at: place(tag.at), markup: tag.markup })
    }
  }
  for (const replacement of replacements) {
    moveTags(replacement.start, (at) => at - cursor + text.length)
    text += line.text.slice(cursor, replacement.start) + replacement.text
    moveTags(replacement.end, () => text.length)
    cursor = replacement.end
  }
  moveTags(Number.POSITIVE_INFINITY, (at) => at - cursor + text.length)
  return { text: text + line.text.slice(cursor), tags }
}
