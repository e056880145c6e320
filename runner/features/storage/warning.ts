import {
  describeUse,
  isNearlyFull,
  OFFLOAD_REMEDY,
  storageUse,
} from '../../../shared/features/storage/usage.ts'
import { Timer } from '../../../shared/support/clock.ts'
import type { RunnerOptions } from '../../options.ts'

const LOOK_EVERY_MS = 6 * 3_600_000

/** Warns, at the start and every few hours, while the relay is nearly full. Returns how to stop. */
export function warnWhenNearlyFull(
  runner: Pick<RunnerOptions, 'membership' | 'report'>,
): () => void {
  const timer = new Timer(runner.membership.platform.clock)
  async function look(): Promise<void> {
    timer.restart(LOOK_EVERY_MS, look)
    // An unreachable relay is reported by the runner's link, and one of 0.1.0 cannot tell.
    const use = await storageUse(runner).catch(() => undefined)
    if (use && isNearlyFull(use)) runner.report(`${describeUse(use)} ${OFFLOAD_REMEDY}`)
  }
  void look()
  return () => timer.stop()
}
