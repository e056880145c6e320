import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** It needs root and waits out real heartbeats, so `npm test` leaves it to this. */
export default defineConfig({
  test: { ...base.test, include: ['tests/network/*.test.ts'], exclude: [], testTimeout: 240_000 },
})
