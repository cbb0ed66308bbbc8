import { expect, test } from 'vitest'
import { forgetAll, remembering } from '../../src/page/remember.ts'
import { rememberingResults } from '../../src/page/remember-results.ts'

test('work is done again only for what is not among the last two inputs since all was forgotten', () => {
  const worked: string[] = []
  const shout = remembering((word: string) => {
    worked.push(word)
    return word.toUpperCase()
  })
  expect([...'abacab'].map((word) => shout(word)).join('')).toBe('ABACAB')
  expect(worked.join('')).toBe('abcb')

  forgetAll()
  shout('b')
  expect(worked.join('')).toBe('abcbb')
})

test('a remembered result outlasts its task, and is given for the very same input only', () => {
  let worked = 0
  const ending = rememberingResults(({ text, keep }) => {
    worked++
    return text.slice(-keep)
  })
  const page = (last) => `${'a'.repeat(5000)}${last}`
  expect(ending({ text: page('b'), keep: 2 })).toBe('ab')
  forgetAll()
  expect(ending({ text: page('b'), keep: 2 })).toBe('ab')
  expect(worked).toBe(1)

  expect(ending({ text: page('c'), keep: 2 })).toBe('ac')
  expect(ending({ text: page('b'), keep: 1 })).toBe('b')

  for (let keep = 3; keep < 100; keep++) ending({ text: 'other', keep })
  worked = 0
  ending({ text: page('b'), keep: 2 })
  expect(worked).toBe(1)
})
