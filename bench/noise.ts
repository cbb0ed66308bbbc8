// npm run bench:noise -- FOLDER
// FOLDER/sequences/NAME/ holds 0.html, 1.html, … and a meta.json with each capture's date and each step's label.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join, resolve } from 'node:path'
import { measure } from './speed/measure.ts'
import { CLI, newRepository } from './speed/rig.ts'

type Meta = { captures: { date: string }[]; steps: { to: number; label: 'noise' | 'change' | 'unsure' }[] }
type Row = { path: string; alert: boolean; state: string; findings: { rule: string }[] }

if (!process.argv[2]) throw new Error('Name the corpus: npm run bench:noise -- FOLDER')
const corpus = resolve(process.env.INIT_CWD ?? '.', process.argv[2])
const root = existsSync(join(corpus, 'sequences')) ? join(corpus, 'sequences') : corpus
const sequences = readdirSync(root)
  .filter((name) => existsSync(join(root, name, 'meta.json')))
  .map((name) => ({ name, meta: JSON.parse(readFileSync(join(root, name, 'meta.json'), 'utf8')) as Meta }))

let step = 0
const origins = await Promise.all(
  sequences.map(async ({ name, meta }) => {
    const server = createServer((_, response) => {
      const capture = Math.min(step, meta.captures.length - 1)
      const date = new Date(meta.captures[capture]?.date ?? '').toUTCString()
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', date })
      response.end(readFileSync(join(root, name, `${capture}.html`)))
    })
    await once(server.listen(0, '127.0.0.1').unref(), 'listening')
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  }),
)

// A capture may redirect to its real site. With a resolver that answers nothing, no such request leaves the machine.
const folder = newRepository(origins, { pace: '0s', dns: ['127.0.0.1:9'], rdap: false }, {})
const tally = { noise: 0, change: 0, falseAlerts: 0, missed: 0, rewrites: 0 }
for (; sequences.some(({ meta }) => step < meta.captures.length); step++) {
  const rows: Row[] = JSON.parse(
    (await measure(process.execPath, [CLI, 'run', '--all', '--json'], folder)).stdout,
  ).sites
  const touched = execFileSync('git', ['show', '--name-only', '--format='], { cwd: folder }).toString()
  for (const [index, { name, meta }] of sequences.entries()) {
    const label = meta.steps.find(({ to }) => to === step)?.label
    const row = rows[index]
    if (!row || !label || label === 'unsure') continue
    tally[label]++
    const faults = {
      falseAlerts: label === 'noise' && row.alert,
      missed: label === 'change' && !row.alert,
      rewrites: label === 'noise' && touched.includes(row.path),
    }
    for (const fault of ['falseAlerts', 'missed', 'rewrites'] as const) {
      if (!faults[fault]) continue
      tally[fault]++
      console.log(
        `${fault.padEnd(12)} ${name} step ${step}: ${row.state} ${row.findings.map(({ rule }) => rule)}`,
      )
    }
  }
}

const untouched = tally.noise - tally.rewrites
console.log(`Missed changes: ${tally.missed} of ${tally.change}`)
console.log(`False alerts: ${tally.falseAlerts} of ${tally.noise}`)
console.log(
  `Noise steps that rewrote no site file: ${untouched} of ${tally.noise} (${Math.round((100 * untouched) / tally.noise)}%)`,
)
