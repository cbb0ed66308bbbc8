// Runs in a process of its own, so that serving is not counted as the monitor's work.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, createServer as createListener } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { pageParts, withFreshTokens } from './page.ts'

/** Of every hundred sites: how many show this edition's news, never answer, or drop the connection. */
export type Weather = { edition: number; changed: number; hanging: number; dead: number }

const LATENCY_MS = 200
/** Pages repeat beyond this many, to bound the server's memory. Each still shows its own number. */
const DISTINCT_PAGES = 10_000

const hosts = Number(process.argv[2])
const pages = Array.from({ length: Math.min(hosts, DISTINCT_PAGES) }, (_, site) => pageParts(site))
let weather: Weather = { edition: 0, changed: 0, hanging: 0, dead: 0 }

const web = createServer(async (request, response) => {
  const site = Number(request.url?.slice(1))
  const lot = site % 100
  if (lot >= 100 - weather.hanging) return
  if (lot >= 100 - weather.hanging - weather.dead) return void request.socket.destroy()
  await delay(LATENCY_MS)
  const news =
    lot < weather.changed ? `News for ${site}: edition ${weather.edition} is out` : `Welcome to ${site}`
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
  response.end(withFreshTokens(pages[site % pages.length] ?? [], news))
})

const origins: string[] = []
for (let host = 0; host < hosts; host++) {
  const address = `127.1.${Math.floor(host / 250)}.${(host % 250) + 1}`
  const listener = createListener((socket) => web.emit('connection', socket))
  await once(listener.listen(0, address), 'listening')
  origins.push(`http://${address}:${(listener.address() as AddressInfo).port}`)
}

process.on('message', (next: Weather) => {
  weather = next
  process.send?.('ready')
})
process.on('disconnect', () => process.exit())
process.send?.(origins)
