import { load } from 'cheerio/slim'
import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { STATES } from '../../src/page/page.ts'
import { renderJobSummary } from '../../src/report/job-summary.ts'
import {
  alertQuoting,
  campaignAlerts,
  hostileText,
  manyAlerts,
  NOT_DEFANGED,
  sampleAlert,
} from '../support/sample-alerts.ts'

const counts = { ...Object.fromEntries(STATES.map((state) => [state, 0])), live: 2, parked: 1200 }
const quietRun = { alerts: [], counts, visited: 1202, notVisited: 0, troubles: [], issues: {} }
const rendered = (run) => load(marked.parse(renderJobSummary({ ...quietRun, ...run })))
const textsOf = ($, selector) =>
  $(selector)
    .map((_, element) => $(element).text())
    .get()

test('a quiet run says so, with counts by state', () => {
  expect(renderJobSummary(quietRun)).toBe(
    '## Revisitor: no alerts\n\nVisited 1,202 sites.\n\n| live | parked |\n| --- | --- |\n| 2 | 1,200 |\n',
  )
})

test('alerts are listed with their issues and diffs, after what needs attention', () => {
  const issue = 'https://github.example/acme/watch/issues/7'
  const $ = rendered({
    alerts: [sampleAlert()],
    issues: { 'https://acme-outlet.example/': issue },
    troubles: [{ key: 'push', message: 'The push was refused' }],
    notVisited: 40,
  })
  expect(textsOf($, 'h3')).toEqual(['Needs attention', 'Shortlist'])
  expect(textsOf($, 'td').slice(4, 7)).toEqual([
    'hxxps://acme-outlet[.]example/',
    'parked → live',
    'Was parked, now live',
  ])
  expect($('a').attr('href')).toBe(issue)
  expect($('pre').text()).toContain('+ Acme boots, half price')
  expect($.text()).toContain('40 sites left for the next run')
})

test('no page text makes a link, an image or a table cell', () => {
  const property = fc.property(hostileText, (text) => {
    const $ = rendered({
      alerts: [alertQuoting(text, { delivery: NOT_DEFANGED })],
      troubles: [{ key: 'site', message: text }],
    })
    expect($('a, img, em, del')).toHaveLength(0)
    expect([$('pre').length, $('h4').length, $('td').last().text()]).toEqual([1, 1, ''])
  })
  fc.assert(property, { seed: 3, numRuns: 60 })
})

test.each(['店', '|', '#|'])('a flood of %s stays under 1 MiB, and counts what is left out', (unit) => {
  const text = unit.repeat(1000)
  const { findings, textDiff } = alertQuoting(text)
  const summary = renderJobSummary({
    ...quietRun,
    alerts: manyAlerts(3000, { findings, textDiff, url: `https://a.example/${text}` }),
    troubles: Array(500).fill({ key: 'site', message: text }),
  })
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024)
  expect(summary).toContain('and 2,700 more alerts')
  expect(summary).toContain('and 450 more')
})

test('a campaign takes one row and one diff', () => {
  const $ = rendered({ alerts: [sampleAlert(), ...campaignAlerts(30)] })
  expect($('h2').text()).toContain('31 alerts')
  expect(textsOf($, 'td:nth-child(3)')).toEqual([
    'hxxps://kit-0[.]example/ and 29 other sites',
    'hxxps://acme-outlet[.]example/',
  ])
  expect($('pre')).toHaveLength(2)
  expect($.text()).toContain('Same change on 29 other sites: hxxps://kit-1[.]example/, ')
})
