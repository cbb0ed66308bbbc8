import type { Noise } from './noise.ts'
import { maskTokens, TOKEN } from './token.ts'

/** What CSS-in-JS libraries and site builders put before a hash. */
const HASHED_CLASS =
  /^((?:css|sc|jsx|jss|svelte|astro|emotion|framer|tw|styled|ng-tns|makeStyles-[a-z]+)-)(?=[\w-]*\d|\w+[A-Z])[\w-]{3,}$/
/** CSS modules: `Button_label__3xK9a`. */
const MODULE_CLASS =
  /^(.{1,200}?(?:__|--))(?=[\w-]*(?:\d[A-Za-z]|[A-Za-z]\d+[A-Za-z_-]|[a-z][A-Z](?![a-z]{2})|[A-Z]{2}|[A-Z]\d))[\w-]{5,8}$/
const BARE_HASH =
  /^(?:[a-z]{1,2}[A-Z][A-Za-z]?[A-Z][A-Za-z]{1,3}|_(?=\w*\d)\w{5,9}|(?=[a-z]*\d+[a-z]+\d)[a-z0-9]{6,9})$/
/** React's `useId`, and frameworks that number their widgets as they render them. */
const NUMBERED_ID =
  /[:«_][Rr]_?[0-9a-zA-Z]{1,20}[:»]|\b_[Rr]_\w{1,20}_|(?<=\b(?:ember|yui_|ext-gen|mui-|select-|uid-|j_idt?))\d[\d_]*|\d{5,}/g

export function normaliseClasses(value: string, noise: Noise): string {
  if (!/[\dA-Z]/.test(value)) return value
  const classes = value.split(' ')
  const masked = classes.map((name, index) => {
    if (noise.named.has(name)) return name
    // styled-components follows each `sc-` class with a second hash that has no prefix.
    const follows =
      /^[a-zA-Z]{5,7}$/.test(name) && /[a-z][A-Z]/.test(name) && /(?:^|__)sc-/.test(classes[index - 1] ?? '')
    return noted(name, follows ? TOKEN : maskClass(name, noise), noise)
  })
  return [...new Set(masked)].join(' ')
}

function maskClass(name: string, noise: Noise): string {
  if (name.length < 6 || !/[\dA-Z]/.test(name)) return name
  if (BARE_HASH.test(name)) return TOKEN
  const stem = (HASHED_CLASS.exec(name) ?? MODULE_CLASS.exec(name))?.[1]
  return maskTokens(stem ? stem + TOKEN : name, noise)
}

/** An id, or a list of references to ids. */
export function normaliseIds(value: string, noise: Noise): string {
  if (!/[\dA-Z:«_]/.test(value)) return value
  const mask = (id: string): string =>
    noted(id, maskClass(maskTokens(id, noise).replace(NUMBERED_ID, TOKEN), noise), noise)
  return value
    .split(' ')
    .map((id) => (noise.named.has(id) ? id : mask(id)))
    .join(' ')
}

function noted(name: string, masked: string, noise: Noise): string {
  if (masked !== name) noise.note('generated name', name)
  return masked
}
