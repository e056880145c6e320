import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'
import { LongestFirst } from './tests/support/sequencer.ts'

type Options = TestProjectInlineConfiguration['test']

const ON_EITHER_IMAGE = 'tests/**/*.image.test.ts'

/** What `npm test` leaves out. docs/testing.md says what each tier holds and needs. */
const SLOWER_TIERS = {
  slow: {
    include: ['tests/**/*.slow.test.ts', 'tests/mishaps/*.test.ts', 'tests/web/screens.test.ts'],
    testTimeout: 360_000,
  },
  agents: {
    include: ['tests/real-agents/*.test.ts'],
    globalSetup: ['tests/real-agents/install-all.ts'],
  },
  network: { include: ['tests/network/*.test.ts'], testTimeout: 240_000 },
  // These run on a real Pharo. The `image` files also run on the stand-in, in the tiers above.
  pharo: {
    include: ['tests/**/*.pharo.test.ts', ON_EITHER_IMAGE, 'tests/**/*.image.slow.test.ts'],
    env: { TEST_IMAGE: 'real' },
    testTimeout: 900_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 120_000, interval: 100 } },
  },
  soak: { include: ['tests/soak/*.test.ts'], testTimeout: 300_000 },
} satisfies Record<string, Options>

/** These change how modules load, so each needs a process of its own. */
const ALONE = [
  'tests/access/routes.test.ts',
  'tests/runner/files/rename.test.ts',
  'tests/runner/agents/windows.test.ts',
]

const TIERS = {
  quick: {
    include: ['tests/**/*.test.ts'],
    exclude: [...ALONE, ...Object.values(SLOWER_TIERS).flatMap(({ include }) => include)].filter(
      (pattern) => pattern !== ON_EITHER_IMAGE,
    ),
  },
  alone: { include: ALONE, isolate: true },
  ...SLOWER_TIERS,
}

/** Not a test: it uses the tests' tools to write this version's fixtures for upgrades. */
const FIXTURES = { fixtures: { include: ['tests/upgrades/make.ts'], testTimeout: 360_000 } }

const EVERY_TIER: Options = {
  setupFiles: ['tests/support/each-file.ts'],
  // Loading the same modules again for each file would take longer than most files do.
  isolate: false,
  // Tests wait on conditions; these bounds only end one that would wait for ever.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
}

export default defineConfig(({ mode }) => ({
  test: {
    projects: Object.entries(mode === 'fixtures' ? FIXTURES : TIERS).map(([name, options]) => ({
      test: { name, ...EVERY_TIER, ...options },
    })),
    globalSetup: ['tests/support/browser.ts'],
    sequence: { sequencer: LongestFirst },
    // A worker mostly waits for the processes that it has started.
    maxWorkers: 3,
  },
}))
