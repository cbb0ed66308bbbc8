import { expect, onTestFinished, test, vi } from 'vitest'
import { catchInterruption } from '../../src/commands/interruption.ts'

test('a Ctrl-C that arrives twice at once is caught both times, and a later one is left to end the process', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const listeners = process.listenerCount('SIGINT')
  const signal = catchInterruption()

  process.emit('SIGINT', 'SIGINT')
  expect([signal.aborted, process.listenerCount('SIGINT')]).toEqual([true, listeners + 1])
  vi.runAllTimers()
  expect(process.listenerCount('SIGINT')).toBe(listeners)
})
