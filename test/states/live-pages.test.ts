import { expect, test } from 'vitest'
import { classifyServing, prose, stateServing } from '../support/looks.ts'

test.each([
  ['a greeting', '<p>Hello</p>'],
  ['a picture', '<img src="sale.jpg">'],
  ['a frame', '<iframe src="https://kit.example/"></iframe>'],
  ['a bare number', '<p>Visitors</p><p>404</p>'],
  ['a shop that is out of stock', '<h1>Widget Pro</h1><p>Sold out. More colours coming soon.</p>'],
  ['a page for testing', '<title>Test page</title><h2>Related links</h2>'],
  ['a small shop with a teaser', '<h1>Acme</h1><p>Shoes</p><h2>Coming soon</h2><p>Boots</p><p>$40</p>'],
  ['a market report', `<h1>Names</h1><p>Voice.example is for sale again, brokers confirmed.</p>${prose(4)}`],
  ['a house for sale', '<h1>Rose Cottage is for sale</h1>'],
  [
    'the first step of a kit',
    '<h1>Account suspended</h1><form><input type="email"><button>Next</button></form>',
  ],
  ['a lure with a link', '<h1>Account suspended</h1><p>Confirm your identity.</p><a href="/go">Continue</a>'],
  ['a blog on lapsed names', '<title>The names blog</title><p>This domain is for sale, again.</p>'],
  ['a phishing lure', '<h1>Your account has been suspended</h1><a href="/verify">Restore access</a>'],
  [
    'a contact form with a captcha',
    '<h1>Contact</h1><input name="email"><script src="https://www.google.com/recaptcha/api.js"></script>',
  ],
  [
    "a page with a vendor's script",
    '<p>Opening hours</p><script src="/_Incapsula_Resource?SWJIYLWA=1"></script><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>',
  ],
  ['a link to a parking firm', '<p>Our partners</p><a href="https://sedoparking.com/">sedoparking.com</a>'],
  ['a long article', `<h1>This domain is for sale</h1>${prose(20)}`],
  [
    'a short article that quotes a notice',
    `<h1>Lapsed names</h1><p>Visitors saw "this domain is for sale" instead.</p>${prose(1)}`,
  ],
  [
    'a how-to',
    '<title>How to build a coming soon page</title><p>Our website is coming soon.</p><p>Start with that line.</p>',
  ],
  [
    'a news item',
    `<h1>Police close fake shop</h1><p>The website has been seized, officers said.</p>${prose(4)}`,
  ],
  ['an article about 404s', `<title>404 Not Found | Web handbook</title>${prose(8, 'server')}`],
  ["a cinema's list", `<h1>Coming soon</h1>${prose(5, 'film')}`],
  ['a kit that poses as a wall', '<title>Security check</title><input name="email">'],
  ['a fake human check', '<h1>Verify you are human</h1><p>Press Windows + R, then paste.</p>'],
  ['a support scam', '<p>You have been blocked from online banking. Call us now.</p>'],
  ['a shop with no collection', '<h1>Acme</h1><p>This store is currently unavailable for pickup.</p>'],
  ['a legal notice', '<h1>Acme</h1><p>This domain is registered to Acme Ltd.</p>'],
  ['a season', '<h1>Summer is almost here!</h1>'],
  ['a parking claim over a login form', '<h1>This domain is for sale</h1><input type="password">'],
  ['a login form titled as an error', '<title>404 Not Found</title><input type="password">'],
  ['a parking claim over a cart', '<h1>This domain is parked</h1><button>Add to cart</button>'],
  [
    'a suspension claim over a card form',
    '<h1>This account has been suspended</h1><input name="cardNumber">',
  ],
])('%s is live', async (_, page) => {
  expect(await stateServing(page)).toBe('live')
})

test.each([
  ['application/json', '{}'],
  ['application/json', '{"message":"coming soon"}'],
  ['text/plain', 'ok'],
  ['application/octet-stream', '\0\x01\x02'],
])('a small %s is live', async (type, body) => {
  expect(await stateServing(body, { type })).toBe('live')
})

test('a script shell is live, and says so', async () => {
  const shell =
    '<div id="root"></div><script src="/app.js"></script><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>'
  expect(await classifyServing(shell)).toEqual({ state: 'live', reason: 'a script shell' })
})

test('parking name servers count only together with a thin page', async () => {
  const dns = { ns: ['ns1.sedoparking.com'] }
  expect(await stateServing('<p>Loans</p><p>Flights</p>', { dns })).toBe('parked')
  expect(await stateServing(prose(6), { dns })).toBe('live')
  expect(await stateServing('<input type="password">', { dns })).toBe('live')
})
