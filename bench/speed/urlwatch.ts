import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Cost, measure } from './measure.ts'
import { newFolder } from './rig.ts'

/** urlwatch's second run, on whole-page text at 128 workers; nothing when it is not installed. */
export async function urlwatchQuietRun(urls: string[]): Promise<Cost | undefined> {
  if (spawnSync('urlwatch', ['--version']).status !== 0) return undefined
  const folder = newFolder()
  const jobs = urls.map((url) => JSON.stringify({ url, timeout: 10, filter: [{ html2text: 'pyhtml2text' }] }))
  writeFileSync(join(folder, 'urls.yaml'), jobs.join('\n---\n'))
  writeFileSync(join(folder, 'config.yaml'), 'display: { new: false }\n')
  // It has no setting for the number of workers, but it runs this file before it starts them.
  writeFileSync(join(folder, 'hooks.py'), 'import urlwatch.worker\nurlwatch.worker.MAX_WORKERS = 128\n')
  const args = [
    '--urls',
    'urls.yaml',
    '--config',
    'config.yaml',
    '--hooks',
    'hooks.py',
    '--cache',
    './cache.db',
  ]
  await measure('urlwatch', args, folder)
  const cost = await measure('urlwatch', args, folder)
  // It exits 0 when its filter fails, and then does next to no work.
  if (cost.stdout.includes('ERROR:')) {
    console.log('urlwatch reported errors. Its text filter needs the package python3-html2text.')
    return undefined
  }
  return cost
}
