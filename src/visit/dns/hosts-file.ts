import { readFileSync } from 'node:fs'
import { isIP } from 'node:net'

export type Hosts = ReadonlyMap<string, string[]>

const PATH = process.platform === 'win32' ? 'C:\\Windows\\System32\\drivers\\etc\\hosts' : '/etc/hosts'

/** `dns.Resolver` does not read this file, and `dns.lookup`, which does, runs two look-ups at a time. */
export function readHostsFile(): Hosts {
  try {
    return parseHosts(readFileSync(PATH, 'utf8'))
  } catch {
    return new Map()
  }
}

export function parseHosts(text: string): Hosts {
  const hosts = new Map<string, string[]>()
  for (const line of text.toLowerCase().split('\n')) {
    const [address = '', ...names] = line.replace(/#.*/s, '').trim().split(/\s+/)
    if (!isIP(address)) continue
    for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address])
  }
  return hosts
}
