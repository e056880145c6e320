import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** One file at a time, so that the soak's progress can be read. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['tests/soak/*.test.ts', 'tests/mishaps/**/*.test.ts'],
    exclude: [],
    maxWorkers: 1,
  },
})
