import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { cleanEnv } from './context.ts'

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url))

/** A real process in a group of its own. The promise also carries `child`, for signals. */
export function startProgram(command, args, cwd, env = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...cleanEnv, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
  )
  return Object.assign(ended, { child })
}

/** The built command line, which `npm test` builds first. */
export function revisitor(cwd, args, env = {}) {
  return startProgram(process.execPath, [`${PROJECT}dist/cli.js`, ...args], cwd, env)
}
