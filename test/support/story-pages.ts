// The pages that one look-alike domain shows over its life, for the demo and its test.

const page = (title, body) =>
  `<!doctype html><html lang="en"><head><title>${title}</title></head><body>${body}</body></html>`

const CATALOGUE = `
  <h1>Acme walking boots</h1>
  <p>Every pair is cut from full-grain leather, stitched by hand and resoled free of charge for ten years.</p>
  <p>We test each model on wet granite, loose scree and long stretches of tarmac before it reaches the shelf.</p>
  <p>Delivery takes two working days, and you may return unworn boots within sixty days.</p>`

export const OFFICIAL_SHOP = page('Acme boots', `${CATALOGUE}<p>Ridge boot: €189</p>`)

export const FAKE_SHOP = page(
  'Acme boots outlet: 80% off',
  `${CATALOGUE}<p>Ridge boot: €39, today only</p>
   <form action="/login" method="post"><input name="email"><input type="password" name="password"><button>Sign in</button></form>`,
)

export const PARKED = page(
  'This domain is for sale',
  '<h1>This domain is for sale</h1><p>Make an offer to its owner.</p>',
)

export const SUSPENDED = page(
  'Account suspended',
  '<h1>This account has been suspended</h1><p>Contact your hosting provider.</p>',
)
