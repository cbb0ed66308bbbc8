import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseMoment } from '../../src/archive/history/moment.ts'

const NOW = new Date('2026-03-20T12:00:00Z')

test.each([
  ['2026-03-01', '2026-03-01T23:59:59.999Z'],
  ['2026-03-01 09:30', '2026-03-01T09:30:59.999Z'],
  ['2026-03-01T09:30:10+02:00', '2026-03-01T07:30:10.999Z'],
  ['7d', '2026-03-13T12:00:00.000Z'],
  ['2026-02-30', undefined],
  ['2026-03-01T25:00', undefined],
  ['123456d', undefined],
])('%s ends at %s', (text, expected) => {
  expect(parseMoment(text, NOW, 'end')?.toISOString()).toBe(expected)
})

test('a time lies within its own day, minute and second, however much of it is written', () => {
  const times = fc.date({ min: new Date('2000-01-01'), max: new Date('2100-01-01'), noInvalidDate: true })
  fc.assert(
    fc.property(times, fc.constantFrom(10, 16, 19, 24), (time, length) => {
      const text = time.toISOString().slice(0, length)
      return parseMoment(text, NOW, 'start') <= time && time <= parseMoment(text, NOW, 'end')
    }),
    { seed: 1 },
  )
})
