import { pageOf } from './monitor.ts'
import { FAKE_SHOP, PARKED } from './story-pages.ts'

const TIPS = [
  'coil the rope',
  'mind a boom',
  'watch for tides',
  'reef early',
  'check bilges',
  'stow fenders',
  'log miles',
]
let turn = 0

/** What the sites in test/fixtures/format-1 last served. */
export const formatOneRoutes = () => ({
  '/page': pageOf('Open on Friday'),
  '/exact': pageOf('Anchors <!-- as served -->'),
  '/shop': FAKE_SHOP,
  '/parked': PARKED,
  '/muted': pageOf('Chains'),
  '/masked': () => pageOf(`Tip of the moment: ${TIPS[turn++ % TIPS.length]}`),
  '/data': { headers: { 'content-type': 'application/json' }, body: '{"stock":4,"name":"rope"}' },
})
