import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { bareHost } from './url.ts'

export type AddressVerdict = 'allowed' | 'refused' | 'null'

type Address = ipaddr.IPv4 | ipaddr.IPv6

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3')
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96')

/** Whether a name or a redirect may lead to this address. `allow` holds ranges and single addresses. */
export function judgeAddress(text: string, allow: readonly string[]): AddressVerdict {
  if (!isIP(text)) return 'refused'
  const address = destinationOf(parse(text))
  if (address.toByteArray().every((byte) => byte === 0)) return 'null'
  return isPublic(address) || allow.some((range) => covers(range, address)) ? 'allowed' : 'refused'
}

/** False when `host` is no address or `range` no range. */
export function isListed(host: string, range: string): boolean {
  return isIP(host) !== 0 && ipaddr.isValidCIDR(range) && covers(range, parse(host))
}

export function isLoopback(address: string): boolean {
  return address.startsWith('127.') || address === '::1'
}

export function isLocalName(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost')
}

/** Of the URLs that the user wrote, the origins that name an address outright, and so are their own choice. */
export function typedOrigins(urls: URL[]): string[] {
  return urls.filter((url) => isIP(bareHost(url)) || isLocalName(bareHost(url))).map((url) => url.origin)
}

/** `ipaddr.parse` would read each address twice, and throw once on the way. */
function parse(address: string): Address {
  return address.includes(':') ? ipaddr.IPv6.parse(address) : ipaddr.IPv4.parse(address)
}

/** Several IPv6 forms only wrap an IPv4 address, which is where the packets end up. */
function destinationOf(address: Address): Address {
  if (address instanceof ipaddr.IPv4) return address
  const bytes = address.toByteArray()
  if (address.isIPv4MappedAddress() || address.match(NAT64)) return new ipaddr.IPv4(bytes.slice(12))
  return address.range() === '6to4' ? new ipaddr.IPv4(bytes.slice(2, 6)) : address
}

function isPublic(address: Address): boolean {
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6))
}

function covers(range: string, address: Address): boolean {
  const [start = '', bits] = range.split('/')
  const base = parse(start)
  return base.kind() === address.kind() && address.match(base, Number(bits ?? base.toByteArray().length * 8))
}
