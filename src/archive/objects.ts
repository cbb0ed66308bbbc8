import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { GitError } from 'simple-git'
import { type Repository, startGit } from './git.ts'

export type Objects = {
  /** `spec` is an object id or `commit:path`. */
  read(spec: string): Promise<Buffer | undefined>
  close(): void
}

type Reader = { resolve(content: Buffer | undefined): void; reject(error: Error): void }

const NEWLINE = 10

/** One `git cat-file --batch`, with any number of reads in flight. */
export function openObjects(repository: Repository): Objects {
  const readers: Reader[] = []
  let child: ChildProcessWithoutNullStreams | undefined

  function start(): ChildProcessWithoutNullStreams {
    const started = startGit(repository, ['cat-file', '--batch'])
    let complaint = ''
    started.stderr.on('data', (chunk: Buffer) => (complaint += chunk))
    started.stdout.on(
      'data',
      splitAnswers((content) => readers.shift()?.resolve(content)),
    )
    started.on('close', () => {
      child = undefined
      for (const reader of readers.splice(0)) reader.reject(new GitError(undefined, complaint))
    })
    return started
  }

  return {
    read: (spec) =>
      new Promise((resolve, reject) => {
        child ??= start()
        const { stdin } = child
        readers.push({ resolve, reject })
        // Reads asked for together cost one write.
        stdin.cork()
        stdin.write(`${spec}\n`)
        process.nextTick(() => stdin.uncork())
      }),
    close: () => child?.stdin.end(),
  }
}

/** An answer is "ID TYPE SIZE", the content and a newline; or "SPEC missing". */
function splitAnswers(answer: (content: Buffer | undefined) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = []
  let held = 0
  let needed = 0
  return (chunk) => {
    chunks.push(chunk)
    held += chunk.length
    if (held < needed) return
    let rest = Buffer.concat(chunks)
    needed = 0
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const size = /^\w+ \w+ (\d+)$/.exec(rest.toString('latin1', 0, end))?.[1]
      const length = size === undefined ? end + 1 : end + Number(size) + 2
      if (rest.length < length) {
        needed = length
        break
      }
      answer(size === undefined ? undefined : rest.subarray(end + 1, length - 1))
      rest = rest.subarray(length)
    }
    chunks = [rest]
    held = rest.length
  }
}
