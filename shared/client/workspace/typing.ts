import { places } from '../../crypto/places.ts'
import type { Typing, TypingTarget } from '../../protocol/typing.ts'
import type { FromMember } from '../../protocol/workspace-frames.ts'
import type { Membership } from '../device/membership.ts'

/** Well within the time for which a runner keeps an agent that it started early. */
const REPEAT_MS = 20_000

/** Returns a function to call at each keystroke. It sends a frame only now and then. */
export function typingSender(
  { keyring, device, platform }: Membership,
  request: (frame: FromMember) => Promise<unknown>,
): (runner: string, target: TypingTarget) => void {
  let last = { key: '', at: 0 }
  return (runner, target) => {
    const key = JSON.stringify([runner, target])
    // The runner takes a frame that is no later than the last for a repeat.
    const at = Math.max(platform.clock.now(), last.at + 1)
    if (key === last.key && at - last.at < REPEAT_MS) return
    last = { key, at }
    keyring
      .seal(places.typing(runner), { device: device.id, at, target } satisfies Typing)
      .then((body) => request({ type: 'typing', runner, body }))
      // A relay of 0.1.0 refuses it. The prompt then starts the agent, as it does when offline.
      .catch(() => {})
  }
}
