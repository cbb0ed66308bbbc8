import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'

export type Cost = { wall: number; cpu: number; peakMb: number }

const TICKS_A_SECOND = 100

/** Runs a program to its end. CPU time includes its children, such as git; peak memory includes its PDF reader, and not git. Linux only. */
export async function measure(
  command: string,
  args: string[],
  cwd: string,
): Promise<Cost & { stdout: string }> {
  const [cpuBefore, started] = [childrenCpu(), performance.now()]
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let peakMb = 0
  const sampler = setInterval(() => {
    const status = procFile(`${child.pid}/status`)
    const together = [status, ...pdfReadersOf(child.pid)].reduce(
      (sum, one) => sum + megabytes(one, 'VmRSS'),
      0,
    )
    peakMb = Math.max(peakMb, megabytes(status, 'VmHWM'), together)
  }, 50)
  const output = text(child.stdout)
  const [code] = await once(child, 'exit').finally(() => clearInterval(sampler))
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${code}`)
  return {
    wall: (performance.now() - started) / 1000,
    cpu: childrenCpu() - cpuBefore,
    peakMb,
    stdout: await output,
  }
}

export async function medianOf(count: number, sample: () => Promise<Cost>): Promise<Cost> {
  const costs: Cost[] = []
  while (costs.length < count) costs.push(await sample())
  return costs.sort((a, b) => a.wall - b.wall)[count >> 1] as Cost
}

export function printRow(name: string, { wall, cpu, peakMb }: Cost, floor?: Cost): void {
  const ratio = floor ? `${(wall / floor.wall).toFixed(2)}x` : ''
  const figures = [`${wall.toFixed(2)} s`, `${cpu.toFixed(1)} s CPU`, `${peakMb.toFixed(0)} MB`, ratio]
  console.log(name.padEnd(46) + figures.map((figure) => figure.padStart(12)).join(''))
}

/** The status of each. */
function pdfReadersOf(pid?: number): string[] {
  return procFile(`${pid}/task/${pid}/children`)
    .split(' ')
    .filter((child) => child && procFile(`${child}/cmdline`).includes('pdf-process'))
    .map((child) => procFile(`${child}/status`))
}

function megabytes(status: string, field: string): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1] ?? 0) / 1024
}

/** Empty once the process has ended. */
function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch {
    return ''
  }
}

function childrenCpu(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ').slice(13, 15)
  return (Number(user) + Number(system)) / TICKS_A_SECOND
}
