import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { validateCommand } from '../../src/commands/validate.ts'
import { formatProblem } from '../../src/watchlist/problem.ts'
import { folderWith } from '../support/watchlists.ts'

test('included files add their sites, with the settings that the include gives', async () => {
  const { watchlist, problems } = await folderWith({
    'watchlist.yml':
      'categories: { feed: }\ninclude: [{ file: feeds/a.txt, categories: feed }, b.yml]\nsites: [a.example]',
    'feeds/a.txt': '# today\r\n\r\n  b[.]example  # new\r\na.example\r\n???\r\n',
    'b.yml': '- { url: c.example, note: x }',
  }).load()
  expect(watchlist.sites).toMatchObject([
    { url: 'https://a.example/', categories: [] },
    {
      url: 'https://b.example/',
      categories: ['feed'],
      position: { file: 'feeds/a.txt', line: 3, column: 3 },
    },
    { url: 'https://c.example/', note: 'x' },
  ])
  expect(problems.map(formatProblem)).toEqual([
    expect.stringMatching(/^feeds\/a.txt:4:1: warning: duplicate.*watchlist.yml:3/),
    expect.stringMatching(/^feeds\/a.txt:5:1: "\?\?\?" is not a URL/),
  ])
})

test('an included file that is missing, or holds more than sites, costs only itself', async () => {
  const { watchlist, problems } = await folderWith({
    'watchlist.yml': 'include: [gone.txt, b.yml]\nsites: [a.example]',
    'b.yml': 'network: { allow: 0.0.0.0/0 }',
  }).load()
  expect([watchlist.sites.length, watchlist.network.allow]).toEqual([1, []])
  expect(problems.map(formatProblem)).toEqual([
    expect.stringContaining('watchlist.yml:1:11: include: gone.txt does not exist'),
    expect.stringContaining('b.yml:1:1: unknown key "network"'),
  ])
})

test('a feed that has run empty is a warning', async () => {
  const { problems } = await folderWith({ 'watchlist.yml': 'include: feed.txt', 'feed.txt': '' }).load()
  expect(problems).toMatchObject([{ level: 'warning', message: expect.stringContaining('lists no site') }])
})

test.each(['utf8', 'utf16le'])('a file saved as %s with a byte-order mark is read', async (encoding) => {
  const { load } = folderWith({
    'watchlist.yml': Buffer.from('\ufeffsites:\r\n  - bücher.example\r\n', encoding),
  })
  expect((await load()).watchlist.sites[0].url).toBe('https://xn--bcher-kva.example/')
})

test('a keyword in a legacy encoding is refused rather than misread', async () => {
  const { load } = folderWith({ 'watchlist.yml': Buffer.from('defaults: { keywords: café }', 'latin1') })
  expect((await load()).problems[0].message).toContain('save the file as UTF-8')
})

test('an untrusted watchlist reads nothing outside its folder, by path or by link', async () => {
  const outside = join(folderWith({ 'list.txt': 'private.example' }).cwd, 'list.txt')
  const { cwd, load } = folderWith({
    'watchlist.yml': `include: ["${outside}", ../list.txt, link.txt, .git/config]`,
    '.git/config': 'private.example',
  })
  symlinkSync(outside, join(cwd, 'link.txt'))
  const { watchlist, problems } = await load({ untrusted: true })
  expect(watchlist.sites).toEqual([])
  expect(problems.filter(({ message }) => message.includes('outside the repository'))).toHaveLength(4)
})

test('an untrusted watchlist has nothing expanded', async () => {
  const text = 'channels: { a: { type: slack, url: "${KEY}" } }\nsites: ["a.example/${KEY}"]'
  const loaded = await folderWith({ 'watchlist.yml': text }, { KEY: 's3cret' }).load({ untrusted: true })
  expect(loaded.problems).toEqual([])
  expect(JSON.stringify(loaded)).not.toContain('s3cret')
})

test.each([
  [{ 'watchlist.yml': 'sites: [a.example]' }, 0, 'watchlist.yml is valid: 1 site, 0 channels.'],
  [{ 'watchlist.yml': 'sites: [a.example, nonsense]' }, 2, 'watchlist.yml:1:20: "nonsense" is not a URL'],
  [{ 'watchlist.yml': 'sites: ["a.example/${KEY}"]' }, 2, 'only variables are missing'],
  [{}, 2, 'revisitor init'],
])('validate on %j exits %i', async (files, exitCode, words) => {
  const { context } = folderWith(files)
  expect(await validateCommand({}, context)).toBe(exitCode)
  expect(context.stdout + context.stderr).toContain(words)
})
