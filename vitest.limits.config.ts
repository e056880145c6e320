import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** These move hundreds of megabytes through real processes, so `npm test` leaves them to this. */
export default defineConfig({
  test: { ...base.test, include: ['tests/limits/slow/*.test.ts'], exclude: [], globalSetup: [] },
})
