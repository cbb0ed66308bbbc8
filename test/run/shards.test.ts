import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mergeCommand } from '../../src/commands/merge.ts'
import { startDnsServer } from '../support/dns-server.ts'
import { gitHubForTest, pageOf, startClock, startMonitor, watchlistText } from '../support/monitor.ts'
import { tempFolder, tempRemote } from '../support/repository.ts'
import { startWebServer } from '../support/web-server.ts'

async function shardedScene() {
  const web = await startWebServer({ '*': pageOf('Anchors') })
  const dns = await startDnsServer({ '*': { A: ['127.0.0.1'] } })
  const clock = startClock()
  const github = await gitHubForTest(clock.now)
  const sites = ['a', 'b', 'c', 'd', 'e', 'f'].flatMap((name) => [
    web.url('/', `${name}.test`),
    web.url('/', `www.${name}.test`),
  ])
  const watchlist = { network: { dns: [dns.address] }, sites }
  const remote = tempRemote({ 'watchlist.yml': watchlistText(watchlist) })
  const job = () =>
    startMonitor(undefined, { repository: remote.clone(), clock, env: github.env, step: '0s' })

  async function runInShards(beforeMerge = () => {}) {
    const results = tempFolder()
    const shards = []
    for (const shard of ['1/2', '2/2']) shards.push(await job().run({ all: false, shard, results }))
    await beforeMerge(results)
    const context = job().context()
    const code = await mergeCommand({ results, push: true, json: true, workers: 0 }, context)
    return { shards, code, ...JSON.parse(context.stdout) }
  }
  return { web, github, remote, clock, watchlist, job, runInShards }
}

test('shards store the same files as one run, in one commit, and a campaign sees them all', async () => {
  const scene = await shardedScene()
  const whole = startMonitor(scene.watchlist, { clock: scene.clock })
  const { shards } = await scene.runInShards()
  await whole.run()
  const domains = shards.map(({ sites }) => new Set(sites.map(({ url }) => /\w\.test/.exec(url)[0])))
  expect(domains[0].size + domains[1].size).toBe(6)
  expect(scene.remote.git('rev-list', '--count', 'main', '--', 'snapshots/sites')).toBe('1')

  scene.web.routes['*'] = pageOf('Chains and shackles')
  expect((await scene.runInShards()).code).toBe(0)
  await whole.run()
  const siteFiles = (repository) => repository.git('grep', '', 'main', '--', 'snapshots/sites')
  expect(siteFiles(scene.remote)).toBe(siteFiles(whole))
  expect(scene.github.issues).toHaveLength(1)
})

test("a lost shard's sites are reported as not visited, and are still due", async () => {
  const scene = await shardedScene()
  const merged = await scene.runInShards((results) => rmSync(join(results, 'shard-2'), { recursive: true }))
  const lost = merged.shards[1].sites.map(({ url }) => url)
  expect(lost).not.toEqual([])
  expect(merged).toMatchObject({ code: 1, notVisited: lost })
  expect((await scene.job().run({ all: false })).sites.map(({ url }) => url)).toEqual(lost)
})

test('a change that another run records before the merge is not alerted twice', async () => {
  const scene = await shardedScene()
  await scene.runInShards()
  scene.clock.pass('4h')
  scene.web.routes['a.test/'] = pageOf('Chains')
  const merged = await scene.runInShards(() => scene.job().run({ push: true }))
  expect(merged.sites.filter(({ alert }) => alert)).toEqual([])
  expect(scene.github.posts()).toHaveLength(1)
})

test('a /recheck that arrives between the shards and the merge is left to the next run', async () => {
  const scene = await shardedScene()
  await scene.runInShards()
  scene.clock.pass('4h')
  scene.web.routes['a.test/'] = pageOf('Chains')
  await scene.runInShards()
  const merged = await scene.runInShards(() => scene.github.comment(1, 'analyst', '/recheck'))
  expect(merged).toMatchObject({ code: 0, sites: [] })
  const visited = async () => (await scene.job().run({ all: false, push: true })).sites.map(({ url }) => url)
  expect([await visited(), await visited()]).toEqual([[scene.web.url('/', 'a.test')], []])
})
