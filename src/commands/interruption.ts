/** npm passes on a Ctrl-C that the terminal has already sent us, so one press can arrive twice. */
const ECHO_MS = 1000

/** The first Ctrl-C or SIGTERM ends the visiting, so that the run can commit. A later one ends the process. */
export function catchInterruption(): AbortSignal {
  const interruption = new AbortController()
  const interrupt = (name: NodeJS.Signals): void => {
    interruption.abort()
    setTimeout(() => process.off(name, interrupt), ECHO_MS).unref()
  }
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, interrupt)
  return interruption.signal
}
