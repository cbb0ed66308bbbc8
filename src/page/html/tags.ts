import { interned } from './names.ts'
import type { Branch } from './tree.ts'

export function tagSet(names: string): ReadonlySet<string> {
  return new Set(names.split(/\s+/).map(interned))
}

export const VOID = tagSet(
  'area base basefont br col embed frame hr img input link meta param source track wbr',
)

/** Their content is not markup, so it is written back unescaped. */
export const RAW_TEXT = tagSet('script style textarea xmp')

export const HEADINGS = tagSet('h1 h2 h3 h4 h5 h6')

/** A browser ends an open paragraph at each of these. */
export const ENDS_PARAGRAPH = tagSet(`address article aside blockquote center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search
  section summary table ul xmp`)

export const BLOCKS: ReadonlySet<string> = new Set([
  ...ENDS_PARAGRAPH,
  ...tagSet(`body caption colgroup frame frameset head html legend noframes optgroup option select tbody td
    textarea tfoot th thead tr`),
])

const UNSHOWN = tagSet('base datalist desc iframe link meta metadata noscript script style template title')

/** Hidden tabs and menus do count as shown: one click reveals them. */
export function isShown({ name, attributes }: Branch): boolean {
  return !UNSHOWN.has(name) || (name === 'template' && 'shadowrootmode' in attributes)
}
