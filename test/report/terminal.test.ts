import { stripVTControlCharacters } from 'node:util'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { renderDiff, renderProgress, renderShortlist } from '../../src/report/terminal.ts'
import {
  alertQuoting,
  campaignAlerts,
  hostileText,
  manyAlerts,
  NOT_DEFANGED,
  replacing,
  sampleAlert,
} from '../support/sample-alerts.ts'

test('the shortlist ranks alerts, and shows their reasons and diffs', () => {
  const minor = sampleAlert({
    url: 'https://vendor.example/news',
    severity: 'medium',
    rank: 99,
    before: undefined,
    textDiff: { hunks: [], cut: false },
    markupDiff: replacing([], ['<hr>']),
    delivery: NOT_DEFANGED,
    findings: [
      {
        rule: 'condition',
        severity: 'medium',
        summary: 'One of two conditions is met',
        conditions: [
          { condition: '+"Widget"', met: true, text: 'Widget Pro' },
          { condition: 'the page changes', met: false },
        ],
        suggestion: 'remove: ["div.ticker"]',
      },
      { rule: 'certificate', severity: 'info', summary: 'A new certificate' },
    ],
  })
  expect(renderShortlist([minor, sampleAlert({ note: 'case 114' })], false)).toBe(`2 alerts (1 high, 1 medium)

  1. HIGH   hxxps://acme-outlet[.]example/  parked → live
     HTTP 200 · "Acme sale" · difference 0.83 · case 114
     • went-live: Was parked, now live
     - This domain is for sale
     + Acme boots, half price

  2. MEDIUM https://vendor.example/news  live
     HTTP 200 · "Acme sale" · difference 0.83
     • condition: One of two conditions is met
       ✓ met: +"Widget": Widget Pro
       ✗ not met: the page changes
       To silence it, add to the site: remove: ["div.ticker"]
     + <hr>`)
})

test('thousands of alerts stay a few screens long, and the rest are counted', () => {
  const output = renderShortlist(manyAlerts(3000), false)
  expect(output.split('\n').length).toBeLessThan(400)
  expect(output).toMatch(/ 1\. HIGH +hxxps:\/\/site-2999/)
  expect(output).toContain('and 2,800 more alerts (800 high, 1,000 medium, 1,000 low)')
})

test('a long diff shows the start of both sides, and says that it is cut', () => {
  const side = (word) => Array.from({ length: 500 }, (_, line) => `${word} ${line}`)
  const output = renderShortlist([sampleAlert({ textDiff: replacing(side('old'), side('new')) })], false)
  expect(output).toMatch(/- old 5\n +\+ new 0.*\+ new 5\n +… the diff is cut here$/s)
})

test('in colour, only the changed words stand out', () => {
  expect(renderDiff(replacing(['Now 10 euros'], ['Now 90 euros']), true).split('\n')).toEqual([
    '\u001b[31m- Now \u001b[7m10\u001b[27m euros\u001b[39m',
    '\u001b[32m+ Now \u001b[7m90\u001b[27m euros\u001b[39m',
  ])
})

test('a diff on its own is shown whole', () => {
  const long = 'word '.repeat(500)
  const hunks = [
    [
      { sign: ' ', text: 'a' },
      { sign: '-', text: long },
    ],
    [{ sign: '+', text: 'b.example' }],
  ]
  expect(renderDiff({ hunks, cut: false }, false)).toBe(`  a\n- ${long}\n  ⋮\n+ b.example`)
})

test('no page text acts on a terminal or an Actions runner', () => {
  const property = fc.property(hostileText, (text) => {
    const alert = alertQuoting(text)
    const render = (colour) => `${renderShortlist([alert], colour)}\n${renderDiff(alert.textDiff, colour)}`
    expect(render(false)).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu)
    expect(stripVTControlCharacters(render(true))).toBe(render(false))
    expect(renderShortlist([alert], false)).not.toContain('evil.test')
  })
  fc.assert(property, { seed: 2, numRuns: 100 })
})

test('the progress bar fills only when all is done', () => {
  expect(renderProgress(0, 1000)).toMatch(/ ░{30} 0\/1,000$/)
  expect(renderProgress(999, 1000)).toMatch(/ █{29}░ /)
  expect(renderProgress(0, 0)).toMatch(/ █{30} /)
})

test('a campaign is shown once and names its sites, so the alert behind it keeps its diff', () => {
  const other = sampleAlert({ textDiff: replacing([], ['Card number']) })
  const output = renderShortlist([other, ...campaignAlerts(60, { note: 'case 9' })], false)
  expect(output).toMatch(/^61 alerts/)
  expect(output.match(/half price/g)).toHaveLength(1)
  expect(output).toContain('Same change on 59 other sites:\n       hxxps://kit-1[.]example/  case 9\n')
  expect(output).toMatch(/… and 9 more.*2\. HIGH +hxxps:..acme-outlet.*Card number/s)
})

test('four sites, one site five times, and a site with a finding of its own are not folded', () => {
  const findings = [...sampleAlert().findings, { rule: 'payment-form', severity: 'high', summary: 'A card' }]
  for (const alerts of [
    [...campaignAlerts(4), sampleAlert({ changeKey: 'kit', findings })],
    campaignAlerts(5, { url: 'https://one.example/' }),
  ]) {
    expect(renderShortlist(alerts, false)).toContain('5. HIGH')
  }
})
