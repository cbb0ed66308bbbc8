import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Browser, chromium } from 'playwright-core'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { findBrowser } from '../../src/visit/browser/find.ts'
import { marchStory, reportOn, SHOP } from '../support/dashboard-story.ts'
import { march, pageWith, storedHistory } from '../support/stored-history.ts'

const executablePath = findBrowser({}, process.env)
let browser: Browser

beforeAll(async () => {
  if (!executablePath && process.env.REVISITOR_REQUIRE_BROWSER) throw new Error('No browser was found.')
  const args = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND']
  browser = executablePath && (await chromium.launch({ executablePath, args }))
})
beforeEach(({ skip }) => skip(!executablePath, 'the dashboard is tested in Chrome, and none is installed'))
afterAll(() => browser?.close())

/** `faults` collects script errors, breaches of the policy, and requests for anything outside the folder. */
async function open(history, options = {}) {
  const { out } = await reportOn(history)
  const page = await browser.newPage(options)
  onTestFinished(() => page.close())
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => faults.push(message.text()))
  page.on(
    'request',
    (request) => request.url().startsWith(pathToFileURL(out).href) || faults.push(request.url()),
  )
  await page.goto(pathToFileURL(join(out, 'index.html')).href)
  return { page, faults, listed: () => page.locator('#sites a.site').allTextContents() }
}

test('it opens from disk, and can be searched, filtered, sorted and read by keyboard', async () => {
  const { page, faults, listed } = await open(await marchStory())
  await page.getByRole('button', { name: 'Site', exact: true }).press('Enter')
  expect(await listed()).toEqual([
    'acme-outlet.example',
    'market.example/17',
    'new.example',
    'news.example',
    'wall.example',
  ])
  await page.getByLabel('Category').selectOption('reading')
  await page.getByLabel('Severity').selectOption('medium')
  expect(await listed()).toEqual(['news.example'])
  await page.getByRole('button', { name: 'Live' }).press('Enter')
  expect(await listed()).toHaveLength(3)
  await page.keyboard.press('/')
  await page.keyboard.type('outlet[.]example')
  expect(await listed()).toEqual(['acme-outlet.example'])

  await page.locator('#sites a.site').press('Enter')
  const latest = page.locator('.versions > li').first()
  expect([await latest.locator('del').innerText(), await latest.locator('ins').innerText()]).toEqual([
    'shop',
    'outlet',
  ])
  const widths = latest
    .locator('img')
    .evaluateAll((images) =>
      Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))),
    )
  expect(await widths).toEqual([1, 1])
  await page.keyboard.press('Escape')
  await page.locator('#sites a.site:focus').waitFor()
  expect(faults).toEqual([])
})

test('hostile text stays text, and on a phone nothing pushes the page sideways', async () => {
  const attack = `</script><img src=//127.0.0.1:9/x onerror=alert(1)><!-- ${'W'.repeat(90)}`
  const escaped = attack.replaceAll('<', '&lt;')
  const history = storedHistory(`sites: [${SHOP}]\n`)
  await history.see(SHOP, march(19), pageWith('<p>Hello</p>'))
  await history.see(SHOP, march(20), pageWith(`<p>${escaped}</p>`, escaped))
  const { page, faults } = await open(history, { viewport: { width: 360, height: 700 } })
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)
  expect(await overflow()).toBe(0)
  await page.locator('#shortlist a.site').click()
  expect(await page.locator('article .subtitle').innerText()).toBe(attack)
  expect(await page.locator('article td.added').first().innerText()).toBe(attack)
  expect(await overflow()).toBe(0)
  expect(await page.locator('img, a:not([href^="#"], [href="sites.csv"])').count()).toBe(0)
  expect(faults).toEqual([])
})

test('10,000 sites are shown a page at a time, and paper gets more rows in the light theme', async () => {
  const sites = Array.from({ length: 10_000 }, (_, index) => `  - https://site-${index}.example/\n`)
  const { page, faults, listed } = await open(storedHistory(`sites:\n${sites.join('')}`), {
    colorScheme: 'dark',
  })
  const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)
  await page.getByRole('button', { name: 'Next' }).click()
  expect(await page.getByRole('status').innerText()).toBe('26–50 of 10,000')
  expect(await scheme()).toBe('dark')
  await page.emulateMedia({ media: 'print' })
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')))
  expect([await scheme(), (await listed()).length]).toEqual(['light', 500])
  expect(faults).toEqual([])
})

test('a campaign is one entry of the shortlist, whose sites are counted, linked and printed', async () => {
  const kit = [1, 2, 3, 4, 5].map((number) => `https://kit-${number}.example/`)
  const history = storedHistory(`sites: [${[...kit, SHOP]}]\n`)
  for (const url of [...kit, SHOP]) {
    await history.see(url, march(1), { failure: 'nxdomain' })
    await history.see(url, march(20), pageWith('', url === SHOP ? 'Boots' : `Sale at ${new URL(url).host}`))
  }
  const { page, faults } = await open(history)
  const names = page.locator('#shortlist a.site:visible')
  expect(await page.locator('#shortlist .lead').innerText()).toMatch(/^6 sites/)
  expect(await names.allTextContents()).toEqual(['kit-1.example', 'acme-outlet.example'])
  await page.emulateMedia({ media: 'print' })
  expect(await names.count()).toBe(6)
  await page.emulateMedia({ media: 'screen' })
  await page.locator('summary', { hasText: 'Same findings on 4 other sites' }).click()
  expect(await names.count()).toBe(6)
  expect(faults).toEqual([])
})
