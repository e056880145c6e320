import type { Membership } from '../shared/client/device/membership.ts'
import type { Log } from './system/log/log.ts'

export interface RunnerOptions {
  readonly membership: Membership
  /** A private folder for the runner's own files. */
  readonly dataDir: string
  /** Where the built-in agent keeps its logins and sessions. By default, `dataDir`. */
  readonly home?: string
  readonly name: string
  readonly root: string
  readonly allowDirs: readonly string[]
  /** Where the image's interop server listens. Without it the runner looks for no image. */
  readonly pharoUrl?: string
  /** `pharoUrl` is only a guess, so a remembered image named `default` takes its place. */
  readonly prefersRemembered?: boolean
  readonly log?: Log
  /** Throws once another runner has taken over the home and its journals. */
  readonly requireHome?: () => void
  report(message: string): void
}
