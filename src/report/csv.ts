import { stringify } from 'csv-stringify/sync'
import type { SiteRow } from './dashboard/model.ts'

const COLUMNS = ['URL', 'title', 'state', 'categories', 'note', 'last change', 'last finding']

export function sitesCsv(sites: SiteRow[]): string {
  const rows = sites.map(({ url, title, state, categories, note, lastChange, lastFinding }) =>
    // Some spreadsheets skip leading space before they look for a formula.
    [url, title, state, categories.join(', '), note, lastChange, lastFinding?.summary].map((cell) =>
      cell?.trim(),
    ),
  )
  // Excel needs the byte-order mark to read UTF-8. Where it splits at semicolons, quotes keep a cell whole.
  return stringify([COLUMNS, ...rows], { bom: true, escape_formulas: true, quoted_match: /[;\t]/ })
}
