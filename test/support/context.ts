/** A command's context that collects what it prints. The environment holds only what git needs. */
export function testContext({ cwd, env = {}, now = () => new Date() }) {
  const context = {
    cwd,
    env: { ...cleanEnv, ...env },
    now,
    colour: false,
    stdout: '',
    stderr: '',
    out: (text) => {
      context.stdout += `${text}\n`
    },
    err: (text) => {
      context.stderr += `${text}\n`
    },
  }
  return context
}

/** No proxy, token or git setting of the machine reaches a test. */
export const cleanEnv = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
