import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openArchive } from '../../src/archive/archive.ts'
import { cleanEnv } from './context.ts'

/** Closed when the test ends. */
export async function archiveOf(repository, branch = undefined) {
  const archive = await openArchive({ cwd: repository.root, env: cleanEnv, branch })
  onTestFinished(archive.close)
  return archive
}

/** `path` is from the repository's root: `hooks/…` in a bare one, `.git/hooks/…` otherwise. */
export function installHook(repository, path, script) {
  repository.write({ [path]: `#!/bin/sh\n${script}\n` })
  chmodSync(join(repository.root, path), 0o755)
}
