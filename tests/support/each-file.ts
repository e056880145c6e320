import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import fc from 'fast-check'
import { afterAll, vi } from 'vitest'

// The same cases on every run; SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })

// On macOS it lies behind a link, and the product reports real paths.
process.env.TMPDIR = realpathSync(tmpdir())

// The next file runs in this same process.
afterAll(() => {
  vi.useRealTimers().unstubAllEnvs().unstubAllGlobals().restoreAllMocks()
})
