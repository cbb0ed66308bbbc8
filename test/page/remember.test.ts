import { expect, test } from 'vitest'
import { forgetAll, remembering } from '../../src/page/remember.ts'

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
