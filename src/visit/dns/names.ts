import type { Resolver } from 'node:dns/promises'
import { isIP } from 'node:net'
import type { Network } from '../../watchlist/watchlist.ts'
import { unlessLate } from '../deadline.ts'
import { VisitError } from '../failure.ts'
import { isLocalName } from '../guard.ts'
import { type Hosts, readHostsFile } from './hosts-file.ts'
import { Resolvers } from './resolvers.ts'

const MAX_CACHED_ANSWERS = 8192
/** Some servers never answer for IPv6, which is not worth waiting for once there is an IPv4 address. */
const IPV6_GRACE_MS = 100

const QUERIES = {
  A: (resolver, name) => resolver.resolve4(name),
  AAAA: (resolver, name) => resolver.resolve6(name),
  CNAME: (resolver, name) => resolver.resolveCname(name),
  NS: (resolver, name) => resolver.resolveNs(name),
  MX: async (resolver, name) => (await resolver.resolveMx(name)).map(({ exchange }) => exchange),
  TXT: async (resolver, name) => (await resolver.resolveTxt(name)).map((parts) => parts.join('')),
} satisfies Record<string, (resolver: Resolver, name: string) => Promise<string[]>>

export type RecordType = keyof typeof QUERIES

/** "No data" is an empty list of records. */
export type Answer = string[] | 'nxdomain' | 'failed'

/** DNS look-ups, each made once. */
export class Names {
  readonly #resolvers: Resolvers
  readonly #hosts: Hosts
  readonly #answers = new Map<string, Promise<Answer>>()

  constructor(resolvers: Resolvers, hosts: Hosts) {
    this.#resolvers = resolvers
    this.#hosts = hosts
  }

  /** The same resolvers, with nothing remembered. */
  afresh(): Names {
    return new Names(this.#resolvers, this.#hosts)
  }

  /** The addresses of a host that DNS is never asked about. */
  known(host: string): string[] | undefined {
    if (isIP(host)) return [host]
    return isLocalName(host) ? ['127.0.0.1', '::1'] : this.#hosts.get(host)
  }

  ask(type: RecordType, name: string): Promise<Answer> {
    const key = `${type} ${name}`
    const answer = this.#answers.get(key) ?? this.#query(type, name)
    this.#answers.set(key, answer)
    if (this.#answers.size > MAX_CACHED_ANSWERS) this.#answers.delete(this.#answers.keys().next().value ?? '')
    return answer
  }

  /** IPv4 first. Throws when there is none, saying whether that is definite. */
  async addressesOf(host: string): Promise<string[]> {
    const known = this.known(host)
    if (known) return known
    const asking = this.ask('AAAA', host)
    const four = await this.ask('A', host)
    if (four === 'nxdomain') throw new VisitError('nxdomain', `${host} does not exist in DNS (NXDOMAIN)`)
    const six = four !== 'failed' && four.length > 0 ? await unlessLate(asking, IPV6_GRACE_MS) : await asking
    const addresses = [four, six].flatMap((answer) => (Array.isArray(answer) ? answer : []))
    if (addresses.length > 0) return addresses
    if (four === 'failed' || six === 'failed')
      throw new VisitError('dns-failure', `DNS gave no answer for ${host}`)
    throw new VisitError('no-address', `${host} has no address in DNS`)
  }

  close(): void {
    this.#resolvers.close()
  }

  async #query(type: RecordType, name: string): Promise<Answer> {
    try {
      return await this.#resolvers.ask((resolver) => QUERIES[type](resolver, name))
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code === 'ENODATA') return []
      return code === 'ENOTFOUND' ? 'nxdomain' : 'failed'
    }
  }
}

export function openNames(network: Network): Names {
  return new Names(new Resolvers(network), network.dns.length === 0 ? readHostsFile() : new Map())
}
