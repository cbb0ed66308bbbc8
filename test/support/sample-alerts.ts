import * as fc from 'fast-check'
import type { Alert } from '../../src/alerts/alert.ts'
import type { Diff } from '../../src/page/page.ts'
import type { Severity } from '../../src/watchlist/severity.ts'

export const NOT_DEFANGED = { issues: true, notify: [], assignees: [], defang: false }

export function replacing(removed: string[], added: string[]): Diff {
  const lines = [
    ...removed.map((text) => ({ sign: '-' as const, text })),
    ...added.map((text) => ({ sign: '+' as const, text })),
  ]
  return { hunks: [lines], cut: false }
}

export function sampleAlert(fields: Partial<Alert> = {}): Alert {
  const severity = fields.severity ?? 'high'
  return {
    id: 'alert-1',
    url: 'https://acme-outlet.example/',
    path: 'snapshots/sites/ab/acme-outlet.example-ab12',
    at: '2026-03-01T08:00:00.000Z',
    severity,
    findings: [{ rule: 'went-live', severity, summary: 'Was parked, now live' }],
    before: { state: 'parked', reason: 'for sale', status: 200, keywords: [] },
    after: { state: 'live', reason: 'has content', status: 200, title: 'Acme sale', keywords: ['acme'] },
    difference: 0.83,
    textDiff: replacing(['This domain is for sale'], ['Acme boots, half price']),
    rank: 1,
    changeKey: 'key',
    recovery: false,
    regions: [],
    categories: [],
    delivery: { ...NOT_DEFANGED, defang: true },
    ...fields,
  }
}

/** Least important first. */
export function manyAlerts(count: number, fields: Partial<Alert> = {}): Alert[] {
  const severities: Severity[] = ['low', 'medium', 'high']
  return Array.from({ length: count }, (_, index) =>
    sampleAlert({
      id: `alert-${index}`,
      url: `https://site-${index}.example/`,
      severity: severities[Math.floor((index * 3) / count)],
      rank: index,
      changeKey: `change-${index}`,
      ...fields,
    }),
  )
}

/** One kit on `count` sites, each of which outranks any of `manyAlerts`. */
export function campaignAlerts(count: number, fields: Partial<Alert> = {}): Alert[] {
  return Array.from({ length: count }, (_, index) =>
    sampleAlert({
      id: `kit-${index}`,
      url: `https://kit-${index}.example/`,
      rank: 1e6 - index,
      changeKey: 'kit',
      ...fields,
    }),
  )
}

/** The text stands wherever a page can put it. */
export function alertQuoting(text: string, fields: Partial<Alert> = {}): Alert {
  const conditions = [{ condition: text, met: true, text }]
  const { hunks } = replacing([text, text], [`${text} more`, text])
  return sampleAlert({
    after: { state: 'live', reason: text, title: text, keywords: [] },
    findings: [
      { rule: 'title', severity: 'high', summary: text },
      { rule: 'condition', severity: 'high', summary: text, conditions },
    ],
    textDiff: { hunks: [[{ sign: ' ', text }, ...hunks.flat()]], cut: false },
    ...fields,
  })
}

const TRICKS = [
  ...['@everyone', '<@123>', '<!channel>', 'https://evil.test/x', 'www.evil.test', 'tg://evil'],
  ...['[a](https://evil.test)', '<img src=x>', '</pre>', '```', '`', '**', '||', '|', '&', '\\', '#1'],
  ...['\n', '\r', '\u0085', '\u001b[2J', '\u009b', '\u202e', '::error::', ':', '##[error]', '#', '['],
  ...[' ', '😀', '\ud83d', '店', 'word', '<'.repeat(300), '😀'.repeat(300), 'word '.repeat(80)],
]

export const hostileText = fc
  .array(fc.constantFrom(...TRICKS), { minLength: 1, maxLength: 12 })
  .map((parts) => parts.join(''))
