import { Resolver } from 'node:dns/promises'
import type { Network } from '../../watchlist/watchlist.ts'

/** The run's resolver, and any that were opened for a single question. */
export class Resolvers {
  readonly #network: Network
  readonly #open = new Set<Resolver>()
  readonly #shared: Resolver

  constructor(network: Network) {
    this.#network = network
    this.#shared = this.#create()
  }

  /** One garbled answer fails every question on the same socket, so each of those is put again alone. */
  async ask<T>(question: (resolver: Resolver) => Promise<T>): Promise<T> {
    try {
      return await question(this.#shared)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EBADRESP') throw error
      const alone = this.#create()
      return question(alone).finally(() => this.#open.delete(alone))
    }
  }

  close(): void {
    for (const resolver of this.#open) resolver.cancel()
  }

  #create(): Resolver {
    const { timeoutMs, dns } = this.#network
    // After some quick answers c-ares cuts each try to about a second, whatever `timeout` says, so a slow name needs many.
    const resolver = new Resolver({ timeout: Math.ceil(Math.min(timeoutMs / 10, 2000)), tries: 6 })
    if (dns.length > 0) resolver.setServers(dns)
    this.#open.add(resolver)
    return resolver
  }
}
