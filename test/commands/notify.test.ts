import { expect, test } from 'vitest'
import { notifyCommand } from '../../src/commands/notify.ts'
import { startService } from '../support/channel-service.ts'
import { testContext } from '../support/context.ts'
import { repositoryAt, tempFolder } from '../support/repository.ts'

async function setUp(extraChannel = '', site = 'shop.example') {
  const [room, bot] = [await startService('slack'), await startService('telegram')]
  const cwd = tempFolder()
  repositoryAt(cwd).write({
    'watchlist.yml': `
channels:
  room: { type: slack, url: "\${ROOM_URL}", severity: high }
  bot: { type: telegram, token: "123:bot-token", chat: "-1007", url: "${bot.url}" }
  ${extraChannel}
sites: [${site}]
`,
  })
  return { room, bot, context: testContext({ cwd, env: { ROOM_URL: room.channel.url } }) }
}

test('every channel is tried, whatever its severity', async () => {
  const { room, bot, context } = await setUp()
  expect(await notifyCommand({}, context)).toBe(0)
  expect(context.stdout).toBe('ok    room (slack): sent\nok    bot (telegram): sent\n')
  expect([...room.shown, ...bot.shown]).toEqual(Array(2).fill(expect.stringContaining('This is a test')))
})

test('a bad site entry does not fail the channels', async () => {
  const { context } = await setUp('', 'not a site')
  expect(await notifyCommand({}, context)).toBe(0)
})

test('one channel can be named', async () => {
  const { room, bot, context } = await setUp()
  await notifyCommand({ channel: 'bot' }, context)
  expect([room.shown.length, bot.shown.length]).toEqual([0, 1])
})

test('channels that fail are told, and do not stop the others', async () => {
  const { room, bot, context } = await setUp('feed: { type: webhook, url: "${FEED_URL}" }')
  room.faults.push({ status: 404, body: 'no_service' })
  expect(await notifyCommand({}, context)).toBe(1)
  expect(context.stdout).toMatch(/^fail {2}room .*no_service/m)
  expect(context.stdout).toMatch(/^fail {2}feed .*FEED_URL/m)
  expect(bot.shown).toHaveLength(1)
})

test('an unknown name is bad usage, and the known ones are listed', async () => {
  const { context } = await setUp()
  await expect(notifyCommand({ channel: 'rom' }, context)).rejects.toMatchObject({
    exitCode: 2,
    message: 'There is no channel "rom". The watchlist has: room, bot.',
  })
})
