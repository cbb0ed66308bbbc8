import type { Archive } from './archive.ts'
import { feedGit } from './git.ts'

/** Lets git repack when it sees fit, as `git commit` would. A shallow clone is thrown away after its run. */
export async function tidy(archive: Archive): Promise<void> {
  if (archive.shallow) return
  await feedGit(archive, ['gc', '--auto', '--quiet'], '').catch(() => 'an untidy archive is still whole')
}
