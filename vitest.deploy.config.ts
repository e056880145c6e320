import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** Each deploy starts wrangler twice, so `npm test` keeps one and leaves the rest to this. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['tests/deploy/slow/*.test.ts'],
    exclude: [],
    globalSetup: [],
    testTimeout: 360_000,
    maxWorkers: 2,
  },
})
