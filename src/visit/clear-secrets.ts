import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { hideSecrets } from '../watchlist/secrets.ts'
import type { Response, Visit } from './visit.ts'

type Secrets = Record<string, string>
type Route = Pick<Response, 'finalUrl' | 'redirects'>

/** Sites echo what they are sent, so any text in a visit may hold a secret. */
export function clearSecrets(visit: Visit, secrets: Secrets): Visit {
  if (Object.keys(secrets).length === 0) return visit
  const hide = (text: string): string => hideSecrets(text, secrets)
  const hideRoute = ({ finalUrl, redirects }: Route): Route => ({
    finalUrl: hide(finalUrl),
    redirects: redirects.map((redirect) => ({ ...redirect, url: hide(redirect.url) })),
  })
  const { response, failure, deadEnd, dns, certificate } = visit
  return {
    ...visit,
    ...(failure && { failure: { ...failure, message: hide(failure.message) } }),
    ...(deadEnd && { deadEnd: hideRoute(deadEnd) }),
    ...(certificate && { certificate: { ...certificate, names: certificate.names.map(hide) } }),
    ...(dns && {
      dns: Object.fromEntries(Object.entries(dns).map(([fact, list]) => [fact, list.map(hide)])),
    }),
    ...(response && {
      response: {
        ...response,
        ...hideRoute(response),
        headers: response.headers.map(([name, value]) => [hide(name), hide(value)]),
        ...clearBody(response.body, hide),
        ...(response.address && { address: hide(response.address) }),
      },
    }),
  }
}

/** Both encodings give back every other byte as it was. */
function clearBody(body: Uint8Array, hide: (text: string) => string): Partial<Response> {
  const encoding = isUtf8(body) ? 'utf8' : 'latin1'
  const text = Buffer.from(body.buffer, body.byteOffset, body.length).toString(encoding)
  const hidden = hide(text)
  if (hidden === text) return {}
  return {
    body: Buffer.from(hidden, encoding),
    receivedSha256: createHash('sha256').update(body).digest('hex'),
  }
}
