import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { listenOnLoopback, startWebServer } from './web-server.ts'

/** These proxies know every name as 127.0.0.1, so nothing leaves the machine. */
function join(socket, port, greeting) {
  const onward = connect(port, '127.0.0.1', () => {
    socket.write(greeting)
    socket.pipe(onward).pipe(socket)
  })
  onward.on('error', () => socket.destroy())
  socket.on('close', () => onward.destroy())
}

/** Answers plain requests from `routes`, keyed by whole URL, and lists its `tunnels`. Set `refusal` to a status to refuse them. */
export async function startHttpProxy(routes = {}) {
  const proxy = Object.assign(await startWebServer(routes), { tunnels: [], refusal: undefined })
  proxy.server.on('connect', (request, socket) => {
    proxy.tunnels.push({ target: request.url, headers: request.headers })
    if (proxy.refusal) socket.end(`HTTP/1.1 ${proxy.refusal} No\r\n\r\n`)
    else join(socket, Number(request.url.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n')
  })
  return proxy
}

/** SOCKS5 without a password, for targets given by name. */
export async function startSocksProxy() {
  const names = []
  const server = createServer(async (socket) => {
    await once(socket, 'data')
    socket.write(Buffer.from([5, 0]))
    const [request] = await once(socket, 'data')
    names.push(request.subarray(5, -2).toString())
    join(socket, request.readUInt16BE(request.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
  })
  return { names, url: `socks5://127.0.0.1:${(await listenOnLoopback(server)).port}` }
}
