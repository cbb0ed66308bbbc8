import { describe } from 'vitest'
import { findBrowser } from '../../src/visit/browser/find.ts'

export const browserEnv = { PATH: process.env.PATH, CHROME_BIN: process.env.CHROME_BIN }

/** Skips the tests, and says so, on a machine with no browser, unless REVISITOR_REQUIRE_BROWSER is set. */
export function describeWithBrowser(name, tests) {
  if (findBrowser({}, browserEnv)) return describe(name, tests)
  if (process.env.REVISITOR_REQUIRE_BROWSER)
    throw new Error('REVISITOR_REQUIRE_BROWSER is set, but no browser was found')
  console.warn(`Skipping "${name}": install Chrome or Chromium to run these tests.`)
  return describe.skip(name, tests)
}
