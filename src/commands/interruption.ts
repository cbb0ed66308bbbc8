/** The first Ctrl-C or SIGTERM ends the visiting, so that the run can commit. A second one ends the process. */
export function catchInterruption(): AbortSignal {
  const interruption = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interruption.abort())
  return interruption.signal
}
