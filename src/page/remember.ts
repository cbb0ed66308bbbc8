type Entry = { input: unknown; result: unknown }

let memories = new WeakMap<object, Entry[]>()

/**
 * Wraps a pure function so that it keeps its last two results, which callers must not change. Two is
 * what comparing needs: a page is met as the new version and again as the old, or once for each look.
 */
export function remembering<Input, Result>(
  work: (input: Input) => Result,
  alike: (a: Input, b: Input) => boolean = Object.is,
): (input: Input) => Result {
  return function recall(input) {
    const recent = memories.get(recall) ?? []
    const entry = recent.find((known) => alike(known.input as Input, input)) ?? { input, result: work(input) }
    memories.set(recall, [entry, ...recent.filter((other) => other !== entry)].slice(0, 2))
    return entry.result as Result
  }
}

/** For the start of a task: the pages of the last one would take room from its own. */
export function forgetAll(): void {
  memories = new WeakMap()
}
