import type { IncomingMessage } from 'node:http'
import { type Deadline, withDeadline } from '../deadline.ts'
import { failureOf } from '../failure.ts'
import type { Share } from '../room.ts'
import { type Failure, headerOf, type Response } from '../visit.ts'
import { type Connection, connectFor } from './connect.ts'
import { type Allowance, type Content, readContent } from './content.ts'
import { decompress } from './decompress.ts'
import { proxyError, proxyHeaders } from './proxy.ts'
import { isRedirect } from './redirect.ts'
import type { Route } from './route.ts'
import { type Head, headOf, send } from './send.ts'

/** Header names are in lower case. */
export type Outgoing = { url: URL; method: string; headers: Record<string, string>; body?: Buffer }

/** What every request of one visit has in common. Without a `share`, `maxBytes` must be small. */
export type Trip = { route: Route; deadline: Deadline; maxBytes: number; share?: Share }

/** `failure` is there when the response was cut short. */
export type Reply = { response: Response; failure?: Failure }

type Opened = Connection & { answer: IncomingMessage }

/** One request on a connection of its own. Throws when no response begins, within `headWithinMs` if given. */
export async function exchange(request: Outgoing, trip: Trip, headWithinMs?: number): Promise<Reply> {
  const { route, deadline, maxBytes, share } = trip
  // Bodies that wait for an earlier hop's room may hold the very connections that this hop needs.
  share?.release()
  const opening = (limit: Deadline): Promise<Opened> => open(request, route, limit)
  const { socket, address, forwarder, answer } = await (headWithinMs === undefined
    ? opening(deadline)
    : withDeadline(headWithinMs, deadline, opening))
  const allowance: Allowance = { maxBytes, makeRoom: async () => share && deadline.pauseFor(share.reserve()) }
  const head = headOf(answer)
  const received = isRedirect(head) ? { body: Buffer.alloc(0) } : await receive(answer, allowance, deadline)
  socket.destroy()
  if (forwarder && isProxyFault(head)) throw proxyError(`it answered ${head.status}`)
  const encoding = answer.headers['content-encoding'] ?? ''
  const { body, failure } = await deadline.pauseFor(decompress(received, encoding, allowance))
  const response = { ...head, finalUrl: request.url.href, redirects: [], body, ...(address && { address }) }
  return failure ? { response, failure } : { response }
}

async function open(
  { url, method, headers, body }: Outgoing,
  route: Route,
  deadline: Deadline,
): Promise<Opened> {
  const connection = await connectFor(url, route, deadline)
  const { socket, forwarder } = connection
  const message = {
    method,
    path: `${forwarder ? url.origin : ''}${url.pathname}${url.search}`,
    // Asked to keep the connection, most servers mark the body's end, so one that is cut short shows.
    headers: {
      host: url.host,
      connection: 'keep-alive',
      ...headers,
      ...(forwarder && proxyHeaders(forwarder)),
    },
    body,
  }
  try {
    return { ...connection, answer: await deadline.race(send(socket, message)) }
  } catch (error) {
    socket.destroy()
    throw error
  }
}

function receive(answer: IncomingMessage, allowance: Allowance, deadline: Deadline): Promise<Content> {
  const reading = readContent(answer, allowance, failureOf)
  return reading.finally(deadline.onEnd((reason) => answer.destroy(reason as Error)))
}

/** A proxy's own error page must not be taken for the site's. */
function isProxyFault(head: Head): boolean {
  return (
    [407, 502, 504].includes(head.status) ||
    headerOf(head, 'x-squid-error') !== undefined ||
    /\berror=/.test(headerOf(head, 'proxy-status') ?? '')
  )
}
