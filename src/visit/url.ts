/** `text` as an HTTP or HTTPS URL without credentials; undefined when it is anything else. */
export function webUrl(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base)
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined
  if (url.username || url.password) Object.assign(url, { username: '', password: '' })
  return url
}

/** The host as DNS and sockets take it: no brackets, no final dot. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, '')
}

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80)
}
