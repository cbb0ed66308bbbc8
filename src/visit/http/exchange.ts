import { Deadline } from '../deadline.ts'
import type { Share } from '../room.ts'
import { type Failure, headerOf, type Response } from '../visit.ts'
import { clientOn } from './client.ts'
import { type Connection, connectFor } from './connect.ts'
import { type Allowance, type Content, decompress } from './decompress.ts'
import { proxyError, proxyHeaders } from './proxy.ts'
import { type Head, Receiver } from './receiver.ts'
import { isRedirect } from './redirect.ts'
import type { Route } from './route.ts'

/** Closing with a ready-made reason spares undici building an error, stack and all, for each request. */
const FINISHED = new Error('the exchange has finished')

/** Header names are in lower case. */
export type Outgoing = { url: URL; method: string; headers: Record<string, string>; body?: string | Buffer }

/** What every request of one visit has in common. Without a `share`, `maxBytes` must be small. */
export type Trip = { route: Route; deadline: Deadline; maxBytes: number; share?: Share }

/** `failure` is there when the response was cut short. */
export type Reply = { response: Response; failure?: Failure }

/** One request on a connection of its own. Throws when no response begins, within `headWithinMs` if given. */
export async function exchange(request: Outgoing, trip: Trip, headWithinMs?: number): Promise<Reply> {
  const { deadline, maxBytes, share } = trip
  const allowance: Allowance = {
    maxBytes,
    makeRoom: async () => share && deadline.pauseFor(share.reserve()),
  }
  const opening = headWithinMs === undefined ? deadline : new Deadline(headWithinMs, deadline)
  let connection: Connection | undefined
  try {
    connection = await connectFor(request.url, trip.route, opening)
    const { status, headers, ...received } = await send(request, connection, allowance, { opening, deadline })
    connection.socket.destroy(FINISHED)
    if (connection.forwarder && isProxyFault({ status, headers })) throw proxyError(`it answered ${status}`)
    const encoding = headers.flatMap(([name, value]) => (name === 'content-encoding' ? value : [])).join()
    const { body, failure } = await deadline.pauseFor(decompress(received, encoding, allowance))
    const { address } = connection
    const response = {
      status,
      finalUrl: request.url.href,
      redirects: [],
      headers,
      body,
      ...(address && { address }),
    }
    return failure ? { response, failure } : { response }
  } finally {
    connection?.socket.destroy(FINISHED)
    if (opening !== deadline) opening.end()
  }
}

function send(
  { url, method, headers, body }: Outgoing,
  { socket, forwarder }: Connection,
  allowance: Allowance,
  { opening, deadline }: { opening: Deadline; deadline: Deadline },
): Promise<Head & Content> {
  let withdraw = (): void => {}
  return new Promise<Head & Content>((resolve, reject) => {
    const receiver = new Receiver(allowance, {
      resolve,
      reject,
      onHead: (head) => {
        withdraw()
        withdraw = deadline.onEnd((reason) => receiver.onError(reason))
        return !isRedirect(head)
      },
    })
    withdraw = opening.onEnd(reject)
    if (opening.ended) return
    clientOn(socket, url.origin).dispatch(
      {
        method,
        path: `${forwarder ? url.origin : ''}${url.pathname}${url.search}`,
        headers: forwarder ? { ...headers, ...proxyHeaders(forwarder) } : headers,
        body,
      },
      receiver,
    )
  }).finally(() => withdraw())
}

/** A proxy's own error page must not be taken for the site's. */
function isProxyFault(head: Head): boolean {
  return (
    [407, 502, 504].includes(head.status) ||
    headerOf(head, 'x-squid-error') !== undefined ||
    /\berror=/.test(headerOf(head, 'proxy-status') ?? '')
  )
}
