import { describeSize, MAX_HEADER_BYTES } from './limits.ts'
import type { Failure, FailureCode } from './visit.ts'

/** Carries a site's failure up to the edge of the visit, where it becomes a value. */
export class VisitError extends Error {
  readonly code: FailureCode

  constructor(code: FailureCode, message: string) {
    super(message)
    this.code = code
  }
}

const CLOSED_EARLY: Failure = { code: 'connection', message: 'the connection was closed early' }
const NO_ROUTE: Failure = { code: 'connection', message: 'there is no route to the address' }

const FAILURES: Record<string, Failure> = {
  ECONNREFUSED: { code: 'connection', message: 'the connection was refused' },
  ECONNRESET: CLOSED_EARLY,
  EPIPE: CLOSED_EARLY,
  ERR_STREAM_PREMATURE_CLOSE: CLOSED_EARLY,
  EHOSTUNREACH: NO_ROUTE,
  ENETUNREACH: NO_ROUTE,
  ETIMEDOUT: { code: 'timeout', message: 'the connection timed out' },
  ERR_INVALID_CHAR: { code: 'connection', message: 'a header or cookie cannot be sent' },
  HPE_HEADER_OVERFLOW: {
    code: 'over-limit',
    message: `the headers are over the limit of ${describeSize(MAX_HEADER_BYTES)}`,
  },
}

/** Node's own messages name addresses and ports, which rotate, so only an error's code is used. */
export function failureOf(error: unknown): Failure {
  if (error instanceof VisitError) return { code: error.code, message: error.message }
  const { name, code } = error as NodeJS.ErrnoException
  const known = FAILURES[code ?? '']
  if (known) return known
  if (code?.startsWith('HPE_')) return { code: 'bad-response', message: 'the answer is not valid HTTP' }
  return { code: 'connection', message: `the connection failed (${code ?? name})` }
}
