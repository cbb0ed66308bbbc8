import { sha256 } from '../digest.ts'
import type { Attributes } from '../html/tree.ts'
import { tidyLines } from '../spacing.ts'
import type { Noise } from './noise.ts'
import { maskTokens, TOKEN, TOKEN_NAME } from './token.ts'

/** Longer code is a bundle or a dump of state, and nobody reads it in a diff. */
const MAX_WHOLE = 4000
const MAX_HOSTS = 40

const KEYED_VALUE = /\b([\w-]{1,40})(\\?["']?\]? ?[:=] ?\\?["']?)((?<=["'])[\w+/=.:|-]{1,2000}|\d[\d.]*\b)/g
const TIMING_NAME =
  /(?:time|Time|date|Date|hour|[dD]uration|[eE]lapsed|[lL]atency|[sS]eed|[eE]xpires|[rR]andom|^now|^ts|^t|^[rs]id)$/
const LONG_NUMBER = /(?<![\w.+-])(?:\d*\.\d{6,}|\d{6,13}(?:\.\d+)?)(?![\w.])(?!["'] ?\))/g
const STRING = /"(?:[^"\\\n]{1,5000}|\\.){0,5000}"?|'(?:[^'\\\n]{1,5000}|\\.){0,5000}'?/g
/** A framework that streams its state does so in many calls, of no fixed number or size. */
const STREAMED_STATE = /^[\w$.]{1,60}\.push\(\[\d+, ?"/

/** Inline code with its tokens masked. Long code gives way to a digest of what it does. */
export function normaliseScript(served: string, noise: Noise): string {
  const code = served.trim()
  if (STREAMED_STATE.test(code)) return summarise(code, '', noise)
  if (code.length <= 2 * MAX_WHOLE) {
    const masked = maskValues(maskTokens(tidyLines(code), noise), noise)
    if (masked.length <= MAX_WHOLE) return masked
  }
  const hosts = new Set(code.match(/(?<=\b(?:src|href|action) ?= ?["'`](?:https?:)?\/\/)[\w.-]{1,80}/g))
  return summarise(code, [...hosts].sort().slice(0, MAX_HOSTS).join(' '), noise)
}

export function normaliseStyle(served: string, attributes: Attributes, noise: Noise): string {
  const isGenerated = Object.keys(attributes).some((name) => /^data-(?:styled|emotion|jss)/.test(name))
  if (isGenerated) return ''
  const rules = maskTokens(tidyLines(served).replace(/\?[\w=.&-]+/g, ''), noise)
  return rules.length <= MAX_WHOLE ? rules : `/* long style sheet ${nameFor(rules.replace(/\s+/g, ''))} */`
}

function maskValues(code: string, noise: Noise): string {
  return code
    .replace(KEYED_VALUE, (all, name: string, separator: string, value: string) => {
      if (!TOKEN_NAME.test(name) && !(TIMING_NAME.test(name) && /^\d/.test(value))) return all
      noise.note('token', all)
      return name + separator + TOKEN
    })
    .replace(LONG_NUMBER, TOKEN)
}

/** The digest covers the names that the code uses, in order, and none of its data. */
function summarise(code: string, hosts: string, noise: Noise): string {
  noise.note('script data', code)
  const names = code.replace(STRING, ' ').match(/(?<![\w$])[A-Za-z_$][\w$]*(?![\w$]| ?:)/g) ?? []
  const used = names.filter((name) => !/^(?:true|false|null|undefined)$/.test(name)).join(' ')
  return `/* long script ${nameFor(used)}${hosts && `, loads from ${hosts}`} */`
}

/** Spelt in letters alone, so that it is not itself taken for a token. */
function nameFor(content: string): string {
  return sha256(content)
    .slice(0, 12)
    .replace(/\d/g, (digit) => 'ghijklmnop'.charAt(Number(digit)))
}
