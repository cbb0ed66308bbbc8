import type { Socket } from 'node:net'
import Client from 'undici/lib/dispatcher/client.js'
import { CLOSED_EARLY, VisitError } from '../failure.ts'
import { MAX_HEADER_BYTES } from '../limits.ts'

/** A client for one request on a socket that is already open. No pool outlives it. */
export function clientOn(socket: Socket, origin: string): Client {
  return new Client(origin, {
    maxHeaderSize: MAX_HEADER_BYTES,
    // The visit's deadline covers both.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (_options, connected) =>
      queueMicrotask(() => {
        if (socket.destroyed) connected(new VisitError(CLOSED_EARLY.code, CLOSED_EARLY.message), null)
        else connected(null, socket)
      }),
  })
}
