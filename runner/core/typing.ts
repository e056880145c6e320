import type { Membership } from '../../shared/client/device/membership.ts'
import { places } from '../../shared/crypto/places.ts'
import { epochOf, type Sealed } from '../../shared/protocol/primitives.ts'
import { Typing } from '../../shared/protocol/typing.ts'

/** Allows for a slow link, and for a device's clock that is somewhat off. */
const FRESH_MS = 60_000

/**
 * Returns a function that opens a `typing` frame. The frame starts a process, so like a command it
 * counts only under the current key, and only once.
 */
export function typingOpener(
  membership: Membership,
): (body: Sealed) => Promise<Typing | undefined> {
  const { keyring, device, platform } = membership
  const startedAt = platform.clock.now()
  const latest = new Map<string, number>()
  return async (body) => {
    const typing = await keyring.tryOpen(places.typing(device.id), body, Typing)
    if (!typing || epochOf(body) < keyring.epoch) return undefined
    const isRepeat = typing.at <= (latest.get(typing.device) ?? startedAt)
    if (isRepeat || Math.abs(platform.clock.now() - typing.at) > FRESH_MS) return undefined
    latest.set(typing.device, typing.at)
    return typing
  }
}
