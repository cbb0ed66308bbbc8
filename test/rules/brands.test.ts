import { expect, test } from 'vitest'
import { ARTICLE, LOGIN, NOT_FOUND, page, parked, watch } from '../support/timeline.ts'

const OFFICIAL = 'https://acme.example/'
const brand = {
  brands: { acme: { terms: ['acme'], official: [OFFICIAL] } },
  originals: [{ brand: 'acme', url: OFFICIAL, text: ARTICLE.replace(/<\/?p>/g, ''), favicon: 'icon' }],
}

test('a copy of an official page is a clone when it becomes one, first sight included', async () => {
  expect(await watch({}, brand).told(page(), page())).toEqual(['clone high', ''])
  expect((await watch({}, brand).told('<p>My own page</p>', page()))[1]).toContain('clone high')
})

test('the icon is asked for with a new page, and can make it a clone', async () => {
  const own = '<p>My own page</p>'
  expect((await watch({}, brand).run(own)).iconUrl).toBe('https://watched.example/favicon.ico')
  const site = watch({}, brand)
  expect((await site.run({ body: own, favicon: 'icon' })).told).toEqual(['clone high'])
  const again = await site.run(own)
  expect([again.untouched, again.iconUrl]).toEqual([true, undefined])
})

test('an official site is no clone of itself, and its icon is asked for', async () => {
  expect(await watch({ url: OFFICIAL }, brand).run(page())).toMatchObject({
    told: [],
    iconUrl: `${OFFICIAL}favicon.ico`,
  })
})

test('a redirect to the official site is low and nothing else, and leaving it is going live', async () => {
  const redirect = (more) => ({
    body: page(`<h1>Acme</h1>${LOGIN}${more}`),
    finalUrl: 'https://www.acme.example/',
  })
  const site = watch({}, brand)
  expect(await site.told(parked(), redirect(''))).toEqual(['', 'final-url low'])
  expect((await site.run(redirect('<p>News</p>'))).untouched).toBe(true)
  expect((await site.run(redirect('').body)).told).toEqual([
    'went-live high',
    'clone high',
    'login-form high',
    'keyword-appeared high',
    'final-url medium',
  ])
})

async function storyOf(host, before, after) {
  const site = watch({ url: `https://${host}/` }, { brands: brand.brands })
  await site.run(before)
  return (await site.run(after)).story
}

test('going live with the brand and a password heads the ranking', async () => {
  const afters = [page(`<p>AcmeOutlet</p>${LOGIN}`), page('<p>AcmeOutlet</p>'), page(), NOT_FOUND]
  const ranks = await Promise.all(
    afters.map(async (after) => (await storyOf('a.example', parked(), after)).rank),
  )
  expect(ranks).toEqual([...new Set(ranks)].sort((a, b) => b - a))
})

test('one kit on many hosts has one key, whatever it replaced', async () => {
  const kit = (host) => page(`<h1>Welcome to ${host}</h1>`, host)
  const one = await storyOf('a.example', parked('', 'a.example'), kit('a.example'))
  const two = await storyOf('b.example', NOT_FOUND, kit('b.example'))
  expect(one.changeKey).toBe(two.changeKey)
})

test.each([
  ['going down', page(), NOT_FOUND, NOT_FOUND],
  ['going live', parked(), page('<p>Boats</p>'), page('<p>Bikes</p>')],
  ['editing', page(), page('<p>Boats</p>'), page('<p>Bikes</p>')],
])('%s in different ways is no campaign', async (_, before, one, two) => {
  const stories = [await storyOf('a.example', before, one), await storyOf('b.example', before, two)]
  expect(stories[0].changeKey).not.toBe(stories[1].changeKey)
})
