import { defineConfig } from 'vitest/config'
import mishaps from './vitest.mishaps.config.ts'

/** One file at a time, so that the soak's progress can be read. */
export default defineConfig({
  test: {
    ...mishaps.test,
    include: ['tests/soak/*.test.ts', 'tests/mishaps/*.test.ts'],
    maxWorkers: 1,
  },
})
