import { getDomain } from 'tldts'

/** The name that someone registered, or rents from a platform such as github.io. An address is its own. */
export function registrableDomain(host: string): string {
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host
}

/** Undefined for anything but a well-formed HTTP or HTTPS URL. */
export function webUrl(reference: string, base?: string): URL | undefined {
  const url = URL.parse(reference, base)
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url : undefined
}
