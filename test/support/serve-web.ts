import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'

/**
 * A real web server on loopback.
 *
 * `routes` may be changed between runs. A key is `/path`, or `host/path` for one virtual host, with
 * or without its query; `*` takes the rest, which is otherwise a 404. A value is a page of HTML,
 * `{ status, headers, body }`, or `(request, response) => …`, which returns one of those or writes
 * the response itself. `requests` lists `{ method, host, path, headers, body }` as they came.
 * With `tls: { key, cert }` it serves HTTPS.
 */
export async function serveWeb(routes = {}, { address = '127.0.0.1', tls } = {}) {
  const web = { routes, requests: [], openSockets: new Set() }
  const handle = async (request, response) => {
    const host = (request.headers.host ?? '').replace(/:\d+$/, '')
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString()
    web.requests.push({ method: request.method, host, path: request.url, headers: request.headers, body })
    const path = request.url.split('?')[0]
    const key = [host + request.url, host + path, request.url, path, '*'].find((name) => name in web.routes)
    const route = web.routes[key] ?? { status: 404, body: '<h1>Not Found</h1>' }
    const answer = typeof route === 'function' ? await route(request, response) : route
    if (answer === undefined || answer === response || response.headersSent) return
    const page = typeof answer === 'string' ? { body: answer } : answer
    response.writeHead(page.status ?? 200, { 'content-type': 'text/html; charset=utf-8', ...page.headers })
    response.end(page.body)
  }
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle)
  const { port, close } = await listen(server, address, web.openSockets)
  const url = (path = '/', host = address) => `${tls ? 'https' : 'http'}://${host}:${port}${path}`
  return Object.assign(web, { server, port, url, close })
}

/** Starts any TCP server. `close` ends its connections too. */
export async function listen(server, address = '127.0.0.1', sockets = new Set()) {
  server.on('connection', (socket) => {
    sockets.add(socket)
    socket.on('error', () => {}).on('close', () => sockets.delete(socket))
  })
  await once(server.listen({ port: 0, host: address, backlog: 1024 }), 'listening')
  const close = () => {
    for (const socket of sockets) socket.destroy()
    return new Promise((resolve) => server.close(() => resolve()))
  }
  return { port: server.address().port, close }
}
