import type { IncomingMessage } from 'node:http'
import {
  CATASTROPHIC_PATTERN,
  hostilePages,
  prose,
  repetitivePages,
} from '../../test/support/hostile-pages.ts'
import { serveWeb } from '../../test/support/serve-web.ts'
import { type Cost, printRow } from './measure.ts'
import { monitor, newRepository } from './rig.ts'

type Route = (request: IncomingMessage) => string

const BOMB_BYTES = 1_000_000_000

/** Ordinary pages turn hostile beside a neighbour that changes. The neighbour and the rewritten page must alert. */
export async function hostile(): Promise<void> {
  const refused = Object.entries(hostilePages(BOMB_BYTES)).map(([path, [route]]) => [path, route])
  const pages = { ...Object.fromEntries(refused), '/rewritten': prose(7), '/neighbour': '<p>Chains</p>' }
  printRow('Hostile pages, one of each kind', await turnInto(pages, 1, 2))
  printRow('Hostile pages, ten of each kind', await turnInto(pages, 10, 20))
  const repetitive = repetitivePages()
  printRow(
    'Repetitive pages, one of each kind',
    await turnInto(repetitive, 1, Object.keys(repetitive).length),
  )
  const largest = { '/largest': largestPage() }
  printRow('Largest page allowed, on one site', await turnInto(largest, 1, 1))
  printRow('Largest page allowed, on ten sites', await turnInto(largest, 10, 10))
  // Slow cores need more than the default time-out to compare it.
  const wasLargest = { before: largest, timeout: '60s' }
  printRow(
    'The same, changed on ten sites',
    await turnInto({ '/largest': largestPage('sold') }, 10, 10, wasLargest),
  )
  printRow(
    'The same, shrunk on twenty sites',
    await turnInto({ '/largest': '<p>Chains</p>' }, 20, 20, wasLargest),
  )
  const longest = { '/longest': longestText('stock') }
  printRow('Longest text allowed, on ten sites', await turnInto(longest, 10, 10))
  printRow(
    'The same, changed on ten sites',
    await turnInto({ '/longest': longestText('sale') }, 10, 10, { before: longest }),
  )
}

/** Just within the limits on bytes and on elements. */
function largestPage(state = 'stock'): Route {
  const rows = Array.from(
    { length: 240_000 },
    (_, row) => `<p class="row">Anchor ${row} in ${row % 1000 ? 'stock' : state}</p>`,
  )
  return ownToEachHost(rows.join(''))
}

/** Just within the limit on bytes. One character beyond Latin-1 doubles the room that a text takes. */
function longestText(state: string): Route {
  const paragraphs = Array.from(
    { length: 7000 },
    (_, row) => `<p>€${row} ${'anchors in stock '.repeat(80)}</p>`,
  )
  return ownToEachHost(`<p>Chains in ${state}</p>${paragraphs.join('')}`)
}

/** Sites with the very same page would share the work of comparing it. */
function ownToEachHost(page: string): Route {
  return ({ socket }) => `<h1>Depot ${socket.localAddress}</h1>${page}`
}

/** The cost of the run in which `copies` sites of each path first show these pages, each on a host of its own. */
async function turnInto(
  pages: object,
  copies: number,
  expectedAlerts: number,
  { before = {}, timeout = '20s' } = {},
): Promise<Cost> {
  const routes = { '*': '<p>Anchors</p>', '/rewritten': prose(3), ...before }
  const paths = Object.keys(pages).flatMap((path) => Array<string>(copies).fill(path))
  const hosts = await Promise.all(
    paths.map((_, index) => serveWeb(routes, { address: `127.2.0.${index + 1}` })),
  )
  const folder = newRepository(
    paths.map((path, index) => ({
      url: hosts[index].url(path),
      ...(path === '/regex' && { ignore: [CATASTROPHIC_PATTERN] }),
    })),
    { timeout },
  )
  await monitor(folder, 0)
  Object.assign(routes, pages)
  const cost = await monitor(folder, expectedAlerts)
  await Promise.all(hosts.map((host) => host.close()))
  return cost
}
