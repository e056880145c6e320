import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** Auditing every screen in two themes is slow, so `npm test` leaves it to this. */
export default defineConfig({
  test: { ...base.test, include: ['tests/web/screens.test.ts'], exclude: [] },
})
