import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** Third-party agents are large and slow to start, so `npm test` leaves them to this. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['tests/real-agents/*.test.ts'],
    exclude: [],
    globalSetup: ['tests/real-agents/install-all.ts'],
    maxWorkers: 2,
  },
})
