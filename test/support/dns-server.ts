import { onTestFinished } from 'vitest'
import { serveDns } from './serve-dns.ts'

/** `serveDns`, closed when the test ends. */
export async function startDnsServer(zone = {}) {
  const dns = await serveDns(zone)
  onTestFinished(dns.close)
  return dns
}
