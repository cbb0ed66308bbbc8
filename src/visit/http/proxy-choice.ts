import type { Environment } from '../../watchlist/variables.ts'
import { isListed } from '../guard.ts'
import { bareHost, portOf } from '../url.ts'

/** The proxy that the usual variables name for this URL. Lower case wins, as in curl. */
export function proxyFromEnvironment(url: URL, env: Environment): string | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toUpperCase()]
  const proxy = read(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy') || read('all_proxy')
  if (!proxy) return undefined
  const exemptions = (read('no_proxy') ?? '').toLowerCase().split(/[\s,]+/)
  return exemptions.some((entry) => exempts(entry, url)) ? undefined : proxy
}

function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url)
  if (entry === '*' || isListed(host, entry)) return true
  const name = entry.replace(new RegExp(`:${portOf(url)}$`), '').replace(/^\*?\.|^\[|\]$/g, '')
  return name !== '' && (host === name || host.endsWith(`.${name}`))
}
