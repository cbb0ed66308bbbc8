import { isSafeNumber, LosslessNumber, parse } from 'lossless-json'
import { checkDepth, nestingError } from '../limits.ts'
import { isEpochNear } from '../noise/clock.ts'
import type { Noise } from '../noise/noise.ts'
import { maskPhrases } from '../noise/phrases.ts'
import { TOKEN } from '../noise/token.ts'
import { type Content, plainContent } from './content.ts'

export type Json = null | boolean | number | string | LosslessNumber | Json[] | { [key: string]: Json }

/** Narrower than for scripts: in an API, a key such as `token` or `timestamp` may be the content. */
const TOKEN_KEY = /^_?(?:nonce|[cx]srf[-_]?(?:token)?|(?:request|trace|correlation|session)[-_]?id)$/i
const CLOCK_KEY = /time|date|now|^ts$|generated/i
/** A key is read again for every item of its list. */
const MAX_KEY = 200

/** Numbers too long for a double stay as written. Throws SyntaxError or LimitError. */
export function parseJson(text: string): Json {
  try {
    return parse(text, null, {
      parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    }) as Json
  } catch (error) {
    throw error instanceof RangeError ? nestingError() : error
  }
}

export function isContainer(value: Json | undefined): value is Json[] | Record<string, Json> {
  return typeof value === 'object' && value !== null && !(value instanceof LosslessNumber)
}

type LeafMask = (value: Json, key: string) => Json

/** A value per line, with keys sorted. */
export function formatJson(root: Json, mask: LeafMask = (value) => value): string {
  const format = (value: Json, key: string, depth: number): string => {
    if (value instanceof LosslessNumber) return value.toString()
    if (!isContainer(value)) return JSON.stringify(mask(value, key))
    checkDepth(depth)
    const [open, close] = Array.isArray(value) ? '[]' : '{}'
    const members = Array.isArray(value)
      ? value.map((item) => format(item, key, depth + 1))
      : Object.keys(value)
          .sort()
          .map(
            (name) =>
              `${JSON.stringify(name)}: ${format(value[name] as Json, name.slice(0, MAX_KEY), depth + 1)}`,
          )
    if (members.length === 0) return `${open}${close}`
    return `${open}\n${indent(depth)}${members.join(`,\n${indent(depth)}`)}\n${indent(depth - 1)}${close}`
  }
  return format(root, '', 1)
}

/** Capped, or a deep and wide document would grow a hundredfold. */
function indent(depth: number): string {
  return '  '.repeat(Math.min(depth, 10))
}

/** Without trailing commas, a new last member changes one line and not two. */
export function textOfJson(markup: string): string {
  return markup.replace(/,$/gm, '')
}

/** Undefined when the body is not JSON after all. */
export function readJson(served: string, noise: Noise): Content | undefined {
  let root: Json
  try {
    root = parseJson(served)
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
  const markup = formatJson(root, (value, key) => maskLeaf(value, key, noise))
  return plainContent(markup, textOfJson(markup), textOfJson(formatJson(root)))
}

function maskLeaf(value: Json, key: string, noise: Noise): Json {
  if (noise.watched.has(key)) return value
  if (TOKEN_KEY.test(key)) {
    noise.note('token', `${key}: ${value}`)
    return TOKEN
  }
  if (typeof value === 'string') return maskPhrases(value, noise)
  const { time } = noise
  if (typeof value !== 'number' || time === undefined || !CLOCK_KEY.test(key)) return value
  if (!isEpochNear(value, time)) return value
  noise.note('clock', `${key}: ${value}`)
  return '[clock]'
}
