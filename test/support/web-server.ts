import { onTestFinished } from 'vitest'
import { listen, serveWeb } from './serve-web.ts'

/** `serveWeb`, closed when the test ends. */
export async function startWebServer(routes = {}, options = {}) {
  const web = await serveWeb(routes, options)
  onTestFinished(web.close)
  return web
}

/** Starts any TCP server on loopback, until the test ends. */
export async function listenOnLoopback(server) {
  const listening = await listen(server)
  onTestFinished(listening.close)
  return listening
}

export function redirectTo(location, status = 302, headers = {}) {
  return { status, headers: { location, ...headers } }
}

/** A route that never answers. */
export function hang() {}

/** Resolves once every connection to the server has closed. */
export function allClosed(web) {
  return Promise.all([...web.openSockets].map((socket) => new Promise((done) => socket.on('close', done))))
}
