import querystring from 'node:querystring'

/** Far more than any real name needs, however it is spelt. */
const MAX_HOST_LENGTH = 3000
const AUTHORITY = /^(?:[a-z][a-z\d+.-]*:|[/\\]{2})[/\\]*([^/\\?#]*)/i
/** What the parser drops cheaply, and so must not be a way to hide a host. */
const INVISIBLE = /(?!\p{Join_Control})\p{Default_Ignorable_Code_Point}/gu
const ZERO_PADDED_ADDRESS = /^[\da-fx.]*$/i

/** Undefined for anything but a well-formed HTTP or HTTPS URL. */
export function parseWebUrl(text: string, base?: string): URL | undefined {
  const url = hasEndlessHost(text) ? undefined : URL.parse(text, base)
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined
}

/** The same, without credentials. */
export function webUrl(text: string, base?: string): URL | undefined {
  const url = parseWebUrl(text, base)
  if (url?.username || url?.password) Object.assign(url, { username: '', password: '' })
  return url
}

/** The parser converts an international name in quadratic time, and cannot be stopped meanwhile. */
function hasEndlessHost(text: string): boolean {
  if (text.length <= MAX_HOST_LENGTH) return false
  const authority = AUTHORITY.exec(text.replace(/[\0- ]+/g, ''))?.[1] ?? ''
  const [host = ''] = authority.slice(authority.lastIndexOf('@') + 1).split(':', 1)
  const name = querystring.unescape(host).replace(INVISIBLE, '')
  return (ZERO_PADDED_ADDRESS.test(name) ? name.replace(/0+/g, '') : name).length > MAX_HOST_LENGTH
}

/** The host as DNS and sockets take it: no brackets, no final dot. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, '')
}

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80)
}
