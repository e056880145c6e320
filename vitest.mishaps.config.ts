import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** These restart real processes many times, so `npm test` leaves them to this. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['tests/mishaps/*.test.ts'],
    exclude: [],
    testTimeout: 300_000,
    maxWorkers: 2,
  },
})
