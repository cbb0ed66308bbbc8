// The floor: fetches every URL in a file, 128 at a time, and does nothing with the pages.
import { readFileSync } from 'node:fs'
import { get } from 'node:http'

const urls = readFileSync(process.argv[2], 'utf8').split('\n')

const download = (url) =>
  new Promise((done) => {
    const options = { agent: false, signal: AbortSignal.timeout(10_000) }
    get(url, options, (response) => response.resume().on('close', done)).on('error', done)
  })

await Promise.all(
  Array.from({ length: 128 }, async () => {
    while (urls.length > 0) await download(urls.shift())
  }),
)
