import { appendFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { GitError } from 'simple-git'
import { expect, test } from 'vitest'
import { openArchive } from '../../src/archive/archive.ts'
import { exportBlobs, importBlobs, openBlobWriter } from '../../src/archive/blobs.ts'
import { cleanEnv } from '../support/context.ts'
import { tempFolder, tempRepository } from '../support/repository.ts'

const newArchive = () => openArchive({ cwd: tempRepository().root, env: cleanEnv })

async function exported(content) {
  const archive = await newArchive()
  const writer = openBlobWriter(archive)
  const id = await writer.add(content)
  await writer.finish()
  const file = join(tempFolder(), 'blobs.pack')
  await exportBlobs(archive, [id], file)
  return { archive, id, file }
}

test('a pack is imported even when git exits before the pipe is closed', async () => {
  const { id, file } = await exported('Anchors')
  // Git stops reading at the pack's end, so the padding makes it win the race every time.
  appendFileSync(file, Buffer.alloc(4 << 20))
  const archive = await newArchive()
  await importBlobs(archive, file)
  expect(await archive.git.raw('cat-file', 'blob', id)).toBe('Anchors')
})

test('a pack that is cut short or missing is refused', async () => {
  const { file } = await exported('Anchors')
  truncateSync(file, 20)
  await expect(importBlobs(await newArchive(), file)).rejects.toThrow(GitError)
  await expect(importBlobs(await newArchive(), `${file}.lost`)).rejects.toThrow('blobs.pack.lost')
})

test('an export fails when git does', async () => {
  const { archive, file } = await exported('Anchors')
  await expect(exportBlobs(archive, ['1'.repeat(40)], file)).rejects.toThrow(GitError)
})
