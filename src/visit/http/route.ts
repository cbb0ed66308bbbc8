import type { Names } from '../dns/names.ts'
import type { Slots } from '../slots.ts'
import type { Certificate } from '../visit.ts'
import type { Trust } from './tls.ts'

/** How one visit reaches the network, and where it may go. */
export type Route = {
  names: Names
  /** Private ranges that names and redirects may lead to. */
  allow: readonly string[]
  /** Origins that the guard lets through because the user typed their address. */
  typed: readonly string[]
  proxyFor(url: URL): string | undefined
  /** Caps the connections to each address. */
  connections?: Slots
  trust: Trust
  /** Nothing is sent over a connection whose certificate is bad. */
  needsGoodCertificate: boolean
  onCertificate?(url: URL, certificate: Certificate): void
}
