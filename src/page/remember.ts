/**
 * Wraps a pure function so that it keeps its last two results, which callers must not change. Two is
 * what comparing needs: a page is met as the new version and again as the old, or once for each look.
 */
export function remembering<Input, Result>(
  work: (input: Input) => Result,
  alike: (a: Input, b: Input) => boolean = Object.is,
): (input: Input) => Result {
  let recent: { input: Input; result: Result }[] = []
  return (input) => {
    const entry = recent.find((known) => alike(known.input, input)) ?? { input, result: work(input) }
    recent = [entry, ...recent.filter((other) => other !== entry)].slice(0, 2)
    return entry.result
  }
}
