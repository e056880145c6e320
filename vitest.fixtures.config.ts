import { defineConfig } from 'vitest/config'
import base from './vitest.config.ts'

/** Not a test: it uses the tests' tools to write this version's fixtures for upgrades. */
export default defineConfig({
  test: { ...base.test, include: ['tests/upgrades/make.ts'], testTimeout: 360_000 },
})
