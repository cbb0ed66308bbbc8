import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Environment } from '../../watchlist/variables.ts'
import type { Network } from '../../watchlist/watchlist.ts'

const PROGRAMS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'chrome',
  'chrome.exe',
  'microsoft-edge',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]

/** The path of the browser to use. When `network.browser` names one, no other will do. */
export function findBrowser(network: Pick<Network, 'browser'>, env: Environment): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const programs = network.browser ? [network.browser] : [env.CHROME_BIN || [], PROGRAMS].flat()
  return programs
    .flatMap((program) => (/[\\/]/.test(program) ? program : folders.map((folder) => join(folder, program))))
    .find(isProgram)
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
