import { expect, test } from 'vitest'
import { gitHubForTest, pageOf, startClock, startMonitor } from '../support/monitor.ts'
import { startWebServer } from '../support/web-server.ts'

async function watching(page: string) {
  const clock = startClock()
  const github = await gitHubForTest(clock.now)
  const web = await startWebServer({ '/': page })
  const monitor = startMonitor({ sites: [web.url()] }, { clock, env: github.env })
  const serve = (answer: unknown) => {
    web.routes['/'] = answer
    return monitor.run()
  }
  await monitor.run()
  return { github, serve }
}

test('/noise silences the region that made the alert, and nothing else', async () => {
  const pageWith = (tip: string, price: number): string =>
    pageOf(`Rope: €${price}</p><p id="tip">Tip: ${tip}`)
  const { github, serve } = await watching(pageWith('coil it dry', 5))
  await serve(pageWith('rinse off the salt', 5))
  const command = github.comment(1, 'analyst', '/noise')
  const quiet = await serve(pageWith('whip the ends', 5))
  expect([quiet.sites[0].alert, command.reactions]).toEqual([false, ['+1']])
  await serve(pageWith('mind the chafe', 7))
  expect(github.issues[0].comments.at(-1).body).toContain('+ Rope: €⟦7⟧')
})

test('a site that goes and comes back opens one issue and closes it', async () => {
  const { github, serve } = await watching(pageOf('Open daily'))
  await serve({ status: 404, body: 'Not found' })
  await serve(pageOf('Open daily'))
  expect(github.issues.map(({ state, comments }) => [state, comments.length])).toEqual([['closed', 1]])
})

test.each([
  ['an ordinary page leaves it closed', 'Open daily', 'closed'],
  ['a page that asks for a password reopens it', '<form><input type="password"></form>', 'open'],
])('when a site was last seen to be gone and its issue closed, %s', async (_, text, state) => {
  const { github, serve } = await watching(pageOf(text))
  await serve({ status: 404, body: 'Not found' })
  github.change(1, { state: 'closed' })
  await serve(pageOf(text))
  expect(github.issues.map((issue) => [issue.state, issue.comments.length])).toEqual([[state, 1]])
})
