import type { Page } from '../page.ts'

/** What the reader of one format makes of a body. */
export type Content = Pick<Page, 'markup' | 'text' | 'fullText' | 'title' | 'elements' | 'mentions'>

/** For the formats that have no elements. */
export function plainContent(markup: string, text = markup, fullText = text, title = ''): Content {
  return { markup, text, fullText, title, elements: [], mentions: [] }
}
