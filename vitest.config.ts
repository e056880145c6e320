import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: [
      'tests/real-agents/**',
      'tests/network/**',
      'tests/soak/**',
      'tests/mishaps/**',
      'tests/web/screens.test.ts',
      'tests/deploy/slow/**',
      'tests/limits/slow/**',
    ],
    globalSetup: ['tests/support/browser.ts'],
    setupFiles: ['tests/support/seed.ts'],
    // Tests wait on conditions; these bounds only end one that would wait for ever.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 3,
  },
})
