import { expect, test } from 'vitest'
import { importCommand } from '../../src/commands/import.ts'
import { folderWith } from '../support/watchlists.ts'

const START = 'categories:\n  shops: { every: 1d }\nsites:\n'

async function importing(file, content, options = {}) {
  const { context, load, text } = folderWith({ 'watchlist.yml': START, [file]: content })
  const outcome = await importCommand({ file, ...options }, context).catch((error) => error.message)
  const { watchlist, problems } = await load()
  expect(problems).toEqual([])
  return { outcome, sites: watchlist.sites, text: text(), stdout: context.stdout, stderr: context.stderr }
}

test.each([
  ['list.txt', '# feed\na.example\n\nhxxps://b[.]example\n'],
  ['list.txt', 'Domain\r\na.example\r\nb.example'],
  ['pasted.txt', 'Name\tURL\nA\ta.example\nB\tb.example\n'],
  ['bare.csv', 'a.example,first\nb.example,second\n'],
  [
    'excel.csv',
    '\ufeffsep=;\r\nLook-alikes, December;;\r\n;;\r\nNr;Domain;IP\r\n1;a.example;192.0.2.1\r\n;;\r\n2;b.example;\r\n',
  ],
  ['titled.csv', 'Domains\nacme.example\nOwner,Website\nJ.Doe,a.example\nOwner,Website\nJ.Doe,b.example\n'],
  ['unicode.tsv', Buffer.from('\ufeffAdresse\tGröße\r\n"a.example"\t1,5\r\nb.example\t2\r\n', 'utf16le')],
  [
    'twist.csv',
    'fuzzer,domain,dns_a,dns_ns\n*original,acme.example,,\naddition,a.example,192.0.2.1;192.0.2.2,ns.example\nomission,b.example,,ns.example\n',
  ],
  [
    'twist.json',
    '[{"domain":"acme.example","fuzzer":"*original"},{"dns_ns":["ns.example"],"domain":"a.example"},{"domain":"b.example"}]',
  ],
  ['list.json', '["a.example", "b.example"]'],
])('%s holding %j gives its two sites', async (file, content) => {
  const { outcome, sites } = await importing(file, content)
  expect(sites.map(({ url }) => url)).toEqual(['https://a.example/', 'https://b.example/'])
  expect(outcome).toBe(0)
})

test('a category column is matched to the categories, and defines those that are new', async () => {
  const csv =
    'URL;Category;Notes;Owner\nhttps://a.example/x,y;"Shops, Client A";"two\nlines";me\nb.example;;;\n'
  const { sites, stderr } = await importing('sheet.csv', csv)
  expect(sites).toMatchObject([
    { url: 'https://a.example/x,y', categories: ['shops', 'Client A'], note: 'two lines' },
    { url: 'https://b.example/', categories: [] },
  ])
  expect(stderr).toContain('not carried over: the column "Owner"')
})

test('a bad row is skipped by its line, and a repeated one is added once', async () => {
  const { outcome, sites, stderr } = await importing('a.csv', 'url\na.example\n\nn/a\nA.example\n', {
    category: 'shops',
  })
  expect([outcome, sites.length, sites[0].categories]).toEqual([1, 1, ['shops']])
  expect(stderr).toMatch(/a.csv:4: skipped: "n\/a".*\na.csv:5: .* twice/)
})

test('when the column is in doubt nothing is written, until --column settles it', async () => {
  const csv = 'Ours,Theirs\nacme.example,a.example\n'
  const unsure = await importing('a.csv', csv)
  expect(unsure.outcome).toMatch(/cannot tell which column.*"Ours", "Theirs".*--column/)
  expect(unsure.text).toBe(START)
  for (const column of ['theirs', '2']) {
    expect((await importing('a.csv', csv, { column })).sites).toMatchObject([{ url: 'https://a.example/' }])
  }
  expect((await importing('a.csv', csv, { column: 'Their' })).outcome).toContain('did you mean "Theirs"?')
})

test.each([
  ['empty.txt', '', 'holds no site'],
  ['header.csv', 'url,note\n', 'no rows of sites'],
  ['words.csv', 'a,b\nc,d\n', 'cannot tell which column'],
  ['open.csv', 'url\n"a.example\n', 'not valid CSV'],
  ['book.xlsx', 'PK\u0003\u0004\0\0', 'save a spreadsheet as CSV'],
])('%s is refused', async (file, content, words) => {
  expect(await importing(file, content)).toMatchObject({
    outcome: expect.stringContaining(words),
    text: START,
  })
})

test('a dry run says what it would add', async () => {
  const { stdout, text } = await importing('a.txt', 'a.example', { dryRun: true })
  expect(stdout).toContain('Would add 1 site')
  expect(text).toBe(START)
})

test('urlwatch jobs keep the settings that have a counterpart, and the others are named', async () => {
  const jobs = String.raw`name: News
url: https://a.example/news
max_tries: 3
cookies: { lang: de }
data: { q: a b }
filter:
  - css: { selector: main, exclude: .ad }
  - html2text
  - re.sub: '(?i)\d+ views'
  - grep: Release
---
navigate: https://b.example/
filter: element-by-id:price,xpath://b
enabled: false
---
name: Disk
command: df -h
`
  const { sites, stderr } = await importing('urls.yaml', jobs)
  expect(sites).toMatchObject([
    {
      note: 'News',
      request: { method: 'POST', body: 'q=a+b', headers: { cookie: 'lang=de' } },
      reading: { select: 'main', remove: ['.ad'], ignore: ['/\\d+ views/i'] },
    },
    { request: { render: true }, reading: { select: '[id="price"]' }, schedule: { paused: true } },
  ])
  expect(stderr.trimEnd().split('\n')).toEqual([
    'urls.yaml:1: not carried over: the setting "max_tries"',
    'urls.yaml:1: not carried over: the setting "filter grep"',
    'urls.yaml:12: not carried over: the setting "filter xpath"',
    'urls.yaml:16: not carried over: the job "Disk", which runs a command',
  ])
})
