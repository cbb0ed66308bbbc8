import { brotliCompressSync, constants, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { revisitor } from '../support/cli.ts'
import { pageOf, watchlistText } from '../support/monitor.ts'
import { tempRepository } from '../support/repository.ts'
import { redirectTo, startWebServer } from '../support/web-server.ts'

const endless = (chunk, gapMs) => (_, response) => {
  response.writeHead(200, { 'content-type': 'text/html' })
  const timer = setInterval(() => response.write(chunk), gapMs)
  response.on('close', () => clearInterval(timer))
}
const prose = (seed) =>
  Array.from({ length: 60_000 }, (_, index) => `w${(index * index * seed + index) % 997}`).join(' ')

test("hostile pages each cost their own visit, with the reason named, while a neighbour's alert arrives", async () => {
  const bomb = Buffer.alloc(40_000_000, 'a ')
  const hostile = {
    '/drip': [endless('a', 200), /time|within/i],
    '/endless': [endless(Buffer.alloc(1 << 20, 'a '), 1), /10 MB/],
    '/gzip': [{ headers: { 'content-encoding': 'gzip' }, body: gzipSync(bomb, { level: 1 }) }, /10 MB/],
    '/brotli': [
      {
        headers: { 'content-encoding': 'br' },
        body: brotliCompressSync(bomb, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }),
      },
      /10 MB/,
    ],
    '/loop': [redirectTo('/loop'), /redirect/],
    '/nested': ['<div>'.repeat(200_000), /512/],
    '/attributes': [
      `<p ${Array.from({ length: 200_000 }, (_, index) => `a${index}=1`).join(' ')}>x</p>`,
      /attributes/,
    ],
    '/regex': [pageOf(`${'a'.repeat(50)}!`), /\(a\+\)\+/],
    '/pdf': [{ headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.7\n1 0 obj <<' }, /PDF/],
  }
  const web = await startWebServer({ '*': pageOf('Anchors'), '/rewritten': pageOf(prose(3)) })
  const sites = ['/neighbour', '/rewritten', ...Object.keys(hostile)].map((path) => ({
    url: web.url(path),
    ...(path === '/regex' && { ignore: ['/(a+)+$/'] }),
  }))
  const repository = tempRepository()
  repository.commit({ 'watchlist.yml': watchlistText({ network: { timeout: '4s' }, sites }) })
  await revisitor(repository.root, ['run'])

  for (const [path, [route]] of Object.entries(hostile)) web.routes[path] = route
  Object.assign(web.routes, { '/neighbour': pageOf('Chains'), '/rewritten': pageOf(prose(7)) })
  const { code, stdout, stderr } = await revisitor(repository.root, ['run', '--all', '--json'])

  expect([code, stderr]).toEqual([0, ''])
  expect(JSON.parse(stdout).sites).toMatchObject([
    { alert: true },
    { alert: true },
    ...Object.values(hostile).map(([, reason]) => ({
      state: 'unreachable',
      alert: false,
      reason: expect.stringMatching(reason),
    })),
  ])
})
