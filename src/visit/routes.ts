import type { Request } from '../watchlist/site.ts'
import type { Environment } from '../watchlist/variables.ts'
import type { Network } from '../watchlist/watchlist.ts'
import type { Names } from './dns/names.ts'
import { typedOrigins } from './guard.ts'
import { proxyFromEnvironment } from './http/proxy-choice.ts'
import type { Route } from './http/route.ts'
import { createTrust } from './http/tls.ts'
import { Slots } from './slots.ts'
import { webUrl } from './url.ts'

export type Routes = { forSite(request: Request, urls: URL[]): Route; forRegistry(): Route }

/** An `untrusted` watchlist gets no proxy, and no exception for the addresses typed in it. */
export function createRoutes(network: Network, names: Names, env: Environment, untrusted: boolean): Routes {
  const connections = new Slots(network.perAddress)
  const trust = createTrust(env.NODE_EXTRA_CA_CERTS)
  const routeTo = (urls: URL[], needsGoodCertificate: boolean, proxy?: string): Route => ({
    names,
    trust,
    needsGoodCertificate,
    allow: network.allow,
    typed: untrusted ? [] : typedOrigins(urls),
    proxyFor: (url) => (untrusted ? undefined : (proxy ?? proxyFromEnvironment(url, env))),
  })
  return {
    forSite: (request, urls) => ({ ...routeTo(urls, request.hasCredentials, request.proxy), connections }),
    forRegistry: () => routeTo([webUrl(String(network.rdap)) ?? []].flat(), true),
  }
}
