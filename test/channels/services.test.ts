import { createHmac } from 'node:crypto'
import { expect, test } from 'vitest'
import { ISSUE_URL, sendAlerts, startService } from '../support/channel-service.ts'
import { manyAlerts, sampleAlert } from '../support/sample-alerts.ts'

test("a webhook gets the run report's entry, with the alert's id and issue", async () => {
  const { send, requests } = await startService('webhook')
  const alert = sampleAlert()
  await send([alert])
  expect(requests[0].headers).not.toHaveProperty('x-revisitor-signature-256')
  expect(JSON.parse(requests[0].body).sites).toEqual([
    {
      ...{ id: 'alert-1', url: alert.url, path: alert.path, at: alert.at, categories: [], issue: ISSUE_URL },
      ...{ state: 'live', status: 200, title: 'Acme sale', keywords: ['acme'], difference: 0.83 },
      ...{ alert: true, severity: 'high', findings: alert.findings },
      diff: ['- This domain is for sale', '+ Acme boots, half price'],
    },
  ])
})

test("a webhook's signature is the HMAC of the bytes sent", async () => {
  const { send, requests } = await startService('webhook', { secret: 'shared' })
  await send([sampleAlert({ note: '店 😀' })])
  const signature = createHmac('sha256', 'shared').update(requests[0].body).digest('hex')
  expect(requests[0].headers['x-revisitor-signature-256']).toBe(`sha256=${signature}`)
})

test('a webhook gets every alert of a flood, in batches', async () => {
  const { send, shown } = await startService('webhook')
  const { delivered } = await send(manyAlerts(2000))
  const ids = shown.flatMap((body) => JSON.parse(body).sites.map(({ id }) => id))
  expect(ids).toEqual(delivered)
  expect(new Set(ids).size).toBe(2000)
})

test('a user and password in the URL become basic authorisation', async () => {
  const { channel, url, requests } = await startService('webhook')
  await sendAlerts({ ...channel, url: url.replace('//', '//me:p%40ss@') }, [sampleAlert()])
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`)
})

test("Discord's thread stays in the URL", async () => {
  const { channel, url, requests } = await startService('discord')
  await sendAlerts({ ...channel, url: `${url}/hook?thread_id=9` }, [sampleAlert()])
  expect(requests[0].url.search).toBe('?thread_id=9&wait=true')
})

test('ntfy gets the token, a priority by severity, and the issue to open on a tap', async () => {
  const { send, requests } = await startService('ntfy', { token: 'tk_1' })
  await send([sampleAlert()])
  expect(requests[0].headers.authorization).toBe('Bearer tk_1')
  expect(Object.fromEntries(requests[0].url.searchParams)).toEqual({
    title: 'Revisitor: hxxps://acme-outlet[.]example/ (high: went-live)',
    priority: '4',
    click: ISSUE_URL,
  })
})

test('an SMS can come from a messaging service', async () => {
  const from = `MG${'0'.repeat(32)}`
  const { send, requests } = await startService('sms', { from })
  await send([sampleAlert()])
  expect(new URLSearchParams(requests[0].body).get('MessagingServiceSid')).toBe(from)
})

test('one wrong number is reported, and does not make the others get the text again', async () => {
  const { send, shown } = await startService('sms', { to: ['5550199', '+15550101'] })
  expect(await send([sampleAlert()])).toEqual({
    delivered: ['alert-1'],
    error: '1 of 2 numbers refused (it said: … is not a valid phone number)',
  })
  expect(shown).toHaveLength(1)
})

test('an SMS that reached nobody is not delivered', async () => {
  const { send } = await startService('sms', { to: ['5550199'] })
  expect((await send([sampleAlert()])).delivered).toEqual([])
})
