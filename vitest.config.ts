import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // No test mocks a module, so files can share their imports. Many wait on git or a socket, so three keep two cores busy.
    isolate: false,
    maxWorkers: 3,
  },
})
