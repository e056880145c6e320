import * as z from 'zod/mini'
import { Count, Id } from './primitives.ts'

const Secret = z.string().check(z.minLength(1), z.maxLength(256))
const SmallSealed = z.string().check(z.maxLength(4096))

/** A device makes its own token, so that repeating a request whose reply was lost is harmless. */
const Newcomer = z.object({ id: Id, tokenHash: Secret })
export type Newcomer = z.infer<typeof Newcomer>

export const ClaimRequest = z.object({ secret: Secret, device: Newcomer })
export const JoinRequest = z.object({ redeem: Secret, device: Newcomer })

export const InviteRequest = z.object({ redeemHash: Secret, wrappedKey: SmallSealed })
export type InviteRequest = z.infer<typeof InviteRequest>

export const InviteReply = z.object({ expiresAt: z.number() })
export const JoinReply = z.object({ wrappedKey: SmallSealed })

export const CardRequest = z.object({ card: SmallSealed })

/** What is inside a device's card. The seal is what vouches for the public key. */
export const DeviceCard = z.object({ name: z.string(), publicKey: z.string() })
export type DeviceCard = z.infer<typeof DeviceCard>

export const DeviceList = z.array(
  z.object({ id: Id, joinedAt: z.number(), card: z.optional(SmallSealed) }),
)
export type DeviceList = z.infer<typeof DeviceList>

export const Health = z.object({ service: z.literal('pharo-relay'), protocol: Count })
export type Health = z.infer<typeof Health>
