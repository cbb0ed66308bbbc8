import { existsSync, readFileSync } from 'node:fs'
import { isIP, type Socket } from 'node:net'
import tls, { type SecureContext, type TLSSocket } from 'node:tls'
import type { Deadline } from '../deadline.ts'
import { VisitError } from '../failure.ts'
import type { Certificate } from '../visit.ts'

/** Gives the authorities that we trust. They are loaded once, and only by runs that need them. */
export type Trust = () => SecureContext

const ERRORS: Record<string, string> = {
  CERT_HAS_EXPIRED: 'expired',
  CERT_NOT_YET_VALID: 'not yet valid',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'self-signed',
  ERR_TLS_CERT_ALTNAME_INVALID: 'wrong name',
  SELF_SIGNED_CERT_IN_CHAIN: 'unknown issuer',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'unknown issuer',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'unknown issuer',
}

export function createTrust(extraFile: string | undefined): Trust {
  let context: SecureContext | undefined
  return () => {
    context ??= tls.createSecureContext(
      extraFile && existsSync(extraFile) ? { ca: [...tls.rootCertificates, readFileSync(extraFile)] } : {},
    )
    return context
  }
}

/** Completes the handshake whatever the certificate: the caller decides what a bad one means. */
export async function startTls(
  socket: Socket,
  host: string,
  trust: Trust,
  deadline: Deadline,
): Promise<TLSSocket> {
  const secure = tls.connect({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: trust(),
    rejectUnauthorized: false,
    ALPNProtocols: ['http/1.1'],
  })
  const handshake = new Promise((resolve, reject) => {
    const fail = (): void => reject(new VisitError('connection', 'the TLS handshake failed'))
    secure.once('secureConnect', resolve).on('error', fail).once('close', fail)
  })
  try {
    await deadline.race(handshake)
    return secure
  } catch (error) {
    secure.destroy()
    throw error
  }
}

export function certificateErrorOf(socket: TLSSocket): string | undefined {
  if (socket.authorized) return undefined
  const code = String(socket.authorizationError)
  return ERRORS[code] ?? code
}

export function certificateOf(socket: TLSSocket): Certificate | undefined {
  const { issuer, subject, subjectaltname, valid_from, valid_to } = socket.getPeerCertificate() ?? {}
  const validFrom = new Date(valid_from).toJSON()
  const validTo = new Date(valid_to).toJSON()
  if (!validFrom || !validTo) return undefined
  const alternatives = subjectaltname
    ?.split(', ')
    .flatMap((name) => /^(?:DNS|IP Address):(.+)/.exec(name)?.[1] ?? [])
  const names = alternatives ?? [subject?.CN ?? []].flat()
  const error = certificateErrorOf(socket)
  return {
    // The organisation stays the same when an authority rotates its intermediates.
    issuer: String(issuer?.O ?? issuer?.CN ?? 'unnamed'),
    names: [...new Set(names.map((name) => name.toLowerCase()))].sort(),
    validFrom,
    validTo,
    ...(error && { error }),
  }
}
