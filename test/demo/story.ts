import { randomInt, randomUUID } from 'node:crypto'
import { serveDns } from '../support/serve-dns.ts'
import { serveWeb } from '../support/serve-web.ts'
import { FAKE_SHOP, OFFICIAL_SHOP, PARKED, SUSPENDED } from '../support/story-pages.ts'

const noisyNews = () => `<title>Harbour news</title>
  <script nonce="${randomUUID()}" src="/app.js?v=${randomUUID()}"></script>
  <h1>Ferry timetable stays as it is</h1>
  <p>Posted ${randomInt(2, 59)} minutes ago, ${randomInt(100, 9999)} views</p>
  <p>The harbour board met on Tuesday and changed nothing.</p>`

const prices = (team) => `<title>Widget prices</title><h1>Plans</h1>
  <ul><li>Solo: €9 a month</li><li>Team: €${team} a month</li><li>Company: ask us</li></ul>`

/** A small web, a watchlist for it, and what happens to it each day. */
export async function startStory(github, now) {
  const web = await serveWeb({
    'acme.example/': OFFICIAL_SHOP,
    'noisy-news.example/': () => ({ body: noisyNews(), headers: { date: now().toUTCString() } }),
    'vendor.example/prices': prices(29),
    'acme-sale.example/': PARKED,
  })
  const registered = { A: ['127.0.0.1'], NS: ['ns1.host.example'] }
  const dns = await serveDns({ '*': registered, 'acme-outlet.example': 'NXDOMAIN' })
  const at = (host, path = '/') => web.url(path, host)
  const show = (page) => Object.assign(web.routes, { 'acme-outlet.example/': page })

  const watchlist = `network: { dns: ["${dns.address}"], allow: [127.0.0.0/8], pace: 0s, rdap: false }
brands:
  acme: { terms: [acme], official: ["${at('acme.example')}"] }
categories: { lookalikes: {}, suppliers: {} }
sites:
  - { url: "${at('acme-outlet.example')}", categories: [lookalikes], note: case 114 }
  - { url: "${at('acme-sale.example')}", categories: [lookalikes] }
  - { url: "${at('vendor.example', '/prices')}", categories: [suppliers] }
  - ${at('noisy-news.example')}
`
  const rounds = [
    { caption: 'first sight of five sites. acme-outlet.example is not registered.', happen() {} },
    {
      caption: 'someone registers and parks it. The news site changes on every request, and stays quiet.',
      happen() {
        dns.zone['acme-outlet.example'] = registered
        show(PARKED)
      },
    },
    {
      caption: 'it gets a mail server, and turns into a copy of the shop.',
      happen() {
        dns.zone['acme-outlet.example'] = { ...registered, MX: ['mail.host.example'] }
        show(FAKE_SHOP)
      },
    },
    {
      caption: 'you comment /takedown on its issue.',
      happen: () => github.comment(1, 'analyst', '/takedown'),
    },
    { caption: 'the host suspends it. One sighting is not proof.', happen: () => show(SUSPENDED) },
    { caption: 'it is still suspended, so the takedown is confirmed.', happen() {} },
    {
      caption: 'the shop is back, and a supplier raises a price.',
      happen() {
        show(FAKE_SHOP)
        web.routes['vendor.example/prices'] = prices(35)
      },
    },
  ]
  return { watchlist, rounds, close: () => Promise.all([web.close(), dns.close()]) }
}
