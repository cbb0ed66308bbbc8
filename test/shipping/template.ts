import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { PROJECT } from '../support/cli.ts'
import { repositoryAt, tempRepository } from '../support/repository.ts'

/** What "Use this template" gives: the project's files in a repository of one commit. */
export function copyOfTemplate() {
  const copy = tempRepository()
  for (const path of repositoryAt(PROJECT).git('ls-files').split('\n'))
    cpSync(join(PROJECT, path), join(copy.root, path))
  copy.git('add', '.')
  copy.git('commit', '-qm', 'Initial commit')
  return copy
}

/** npm needs the machine's own settings to find its registry and cache. */
export const npmEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(GITHUB_|RUNNER_|ACTIONS_|npm_(?!config_registry|config_cache))/.test(name),
  ),
)
