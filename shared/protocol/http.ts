import * as z from 'zod/mini'
import { Count, Id } from './primitives.ts'

const Secret = z.string().check(z.minLength(1), z.maxLength(256))
const SmallSealed = z.string().check(z.maxLength(4096))
/** All the workspace's keys. There is room for 250, and each revocation adds one. */
const SealedKeys = z.string().check(z.maxLength(16_384))
const Epoch = z.int().check(z.positive())

/** A device makes its own token, so that repeating a request whose reply was lost is harmless. */
const Newcomer = z.object({ id: Id, tokenHash: Secret })
export type Newcomer = z.infer<typeof Newcomer>

export const FirstDeviceRequest = z.object({
  secret: Secret,
  device: Newcomer,
  epoch: z.optional(Epoch),
})
export const JoinRequest = z.object({ redeem: Secret, device: Newcomer })

export const InviteRequest = z.object({ redeemHash: Secret, wrappedKey: SealedKeys, epoch: Epoch })
export type InviteRequest = z.infer<typeof InviteRequest>

/** `publicUrl` is where other machines reach a local relay. */
export const InviteReply = z.object({ expiresAt: z.number(), publicUrl: z.optional(z.string()) })
export const JoinReply = z.object({ wrappedKey: SealedKeys })

export const CardRequest = z.object({ card: SmallSealed })

/** What is inside a device's card. The seal is what vouches for the public key. */
export const DeviceCard = z.object({ name: z.string(), publicKey: z.string() })
export type DeviceCard = z.infer<typeof DeviceCard>

export const DeviceList = z.array(
  z.object({
    id: Id,
    joinedAt: z.number(),
    lastSeenAt: z.number(),
    online: z.boolean(),
    card: z.optional(SmallSealed),
  }),
)
export type DeviceList = z.infer<typeof DeviceList>

/** A new key, sealed for one device. `publicKey` is the sender's, made for this grant alone. */
export const Grant = z.object({ publicKey: Secret, key: SmallSealed })
export type Grant = z.infer<typeof Grant>

/** Removes devices and starts `epoch`. Every device must be in one of the two lists. */
export const Rotation = z.object({
  epoch: Epoch,
  /** The earlier keys, sealed under the new one. */
  history: SealedKeys,
  revoked: z.array(Id),
  remaining: z.array(z.object({ id: Id, card: SmallSealed, grant: Grant })),
})
export type Rotation = z.infer<typeof Rotation>

/** Both are absent for a device that has joined since the last rotation. */
export const KeysReply = z.object({ grant: z.optional(Grant), history: z.optional(SealedKeys) })
export type KeysReply = z.infer<typeof KeysReply>

/** The first frame on every socket, sent again when the epoch or the device's own card changes. */
export const MembershipFrame = z.object({
  type: z.literal('membership'),
  epoch: Epoch,
  card: z.optional(SmallSealed),
})
export type MembershipFrame = z.infer<typeof MembershipFrame>

export const Health = z.object({ service: z.literal('pharo-relay'), protocol: Count })
export type Health = z.infer<typeof Health>
