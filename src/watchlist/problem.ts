import type { Position } from './site.ts'
import type { Problem } from './watchlist.ts'

const LONGEST_QUOTATION = 80

export const NOT_UTF8 = 'holds a character that is not UTF-8; save the file as UTF-8'

export function formatPosition({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`
}

export function formatProblem(problem: Problem): string {
  return `${formatPosition(problem)}: ${problem.level === 'warning' ? 'warning: ' : ''}${problem.message}`
}

/** What the user typed, on one short line and without any password that a URL in it holds. */
export function quote(typed: string): string {
  const shown = typed.slice(0, 1000).replace(/(?<=^|\/\/)[^/:@\s]*:[^/\s]*@/, '…@')
  return JSON.stringify(shown.length > LONGEST_QUOTATION ? `${shown.slice(0, LONGEST_QUOTATION)}…` : shown)
}

/** A value that cannot be used. `offset` is where in its text the fault lies. */
export class BadValue extends Error {
  readonly offset: number

  constructor(message: string, offset = 0) {
    super(message)
    this.offset = offset
  }
}
