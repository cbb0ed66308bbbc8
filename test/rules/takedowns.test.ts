import { expect, test } from 'vitest'
import { BOT_WALL, DAY, NOT_FOUND, NXDOMAIN, page, parked, TIMEOUT, watch } from '../support/timeline.ts'

const CONFIRMED = 'takedown-confirmed medium'
const takedown = (more) => watch({ takedown: '2026-12-01', ...more })

test.each([NOT_FOUND, NXDOMAIN, parked()])(
  'two runs that see it gone confirm a takedown, once (%#)',
  async (gone) => {
    expect(await takedown().told(page(), gone, gone, gone)).toEqual(['', 'went-down low', CONFIRMED, ''])
  },
)

test('the confirmation gives the time taken, and a return is a relapse that can be confirmed again', async () => {
  const site = takedown()
  await site.told(page(), NOT_FOUND)
  expect((await site.run(NOT_FOUND)).findings[0].summary).toContain('on the day of the request of 2026-12-01')
  expect(await site.run(page())).toMatchObject({
    told: ['takedown-relapse high', 'went-live high'],
    story: { recovery: false },
  })
  expect(await site.told(NOT_FOUND, NOT_FOUND)).toEqual(['went-down low', CONFIRMED])
})

test.each([
  ['2026-12-01', '2 days after the request of 2026-12-01:'],
  ['2026-12-03T03:45:00Z', '15m after the request of 2026-12-03:'],
])('the time taken from %s is no more exact than the request', async (requested, wording) => {
  const site = watch()
  site.site = { ...site.site, takedown: { ...site.site.takedown, requested } }
  site.wait(2 * DAY)
  await site.told(page(), NOT_FOUND)
  expect((await site.run(NOT_FOUND)).findings[0].summary).toContain(wording)
})

test('the two visits must be confirmAfter apart, and in a row', async () => {
  expect(await takedown({ confirmAfter: '7h' }).told(NOT_FOUND, NOT_FOUND, NOT_FOUND)).toEqual([
    '',
    '',
    CONFIRMED,
  ])
  expect(await takedown().told(NOT_FOUND, TIMEOUT, NOT_FOUND, NOT_FOUND)).toEqual(['', '', '', CONFIRMED])
})

test.each([
  ['a wall', BOT_WALL],
  ['a time-out', TIMEOUT],
  ['a 404 that still serves the page', { status: 404, body: page() }],
])('%s never confirms', async (_, served) => {
  expect((await takedown().told(page(), served, served, served, served)).join()).not.toContain('takedown')
})

test('the live page back under a 404 is a relapse', async () => {
  const told = await takedown().told(page(), NOT_FOUND, NOT_FOUND, { status: 404, body: page() })
  expect(told[3]).toContain('takedown-relapse high')
})

test('a site that was only ever parked has not been taken down', async () => {
  expect(await takedown().told(parked(), parked(), parked())).toEqual(['', '', ''])
})

test('goneWhen confirms a listing that still answers, and what replaces it is quiet', async () => {
  const ended = (more) => page(`<p>This listing has ended</p><p>${more}</p>`)
  const told = await takedown({ goneWhen: '+"listing has ended"' }).told(
    page(),
    ended('Hats'),
    ended('Bags'),
    ended('Caps'),
    page(),
  )
  expect(told).toEqual(['', 'content medium', CONFIRMED, '', 'takedown-relapse high, content medium'])
})

test('a site still up gets one reminder', async () => {
  const site = takedown({ remindAfter: '3d' })
  expect(await site.told(page(), page())).toEqual(['', ''])
  site.wait(3 * DAY)
  expect(await site.told(page(), page())).toEqual(['takedown-overdue medium', ''])
})

test('the same page back under a 403 is a relapse at once, and a plain 403 is not', async () => {
  const site = takedown()
  await site.told(page(), NOT_FOUND, NOT_FOUND)
  const [turnedAway, disguised] = [
    { status: 403, body: '<h1>Forbidden</h1>' },
    { status: 403, body: page() },
  ]
  expect(await site.told(turnedAway, NOT_FOUND)).toEqual(['state medium', 'state low'])
  expect(await site.told(disguised, disguised)).toEqual(['takedown-relapse high', ''])
})
