import fc from 'fast-check'
import { afterAll, vi } from 'vitest'

// The same cases on every run; SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })

// The next file runs in this same process.
afterAll(() => {
  vi.useRealTimers().unstubAllEnvs().unstubAllGlobals().restoreAllMocks()
})
