import * as z from 'zod/mini'
import { Count, Id } from './primitives.ts'

/** The push services of Chrome, Firefox, Safari and Edge: the default of `PUSH_HOSTS`. */
export const PUSH_HOSTS =
  'fcm.googleapis.com, jmt17.google.com, *.push.services.mozilla.com, *.push.apple.com, *.notify.windows.com'

export const AlertKind = z.enum([
  'approval',
  'turnEnded',
  'turnFailed',
  'goalAchieved',
  'runnerLost',
])
export type AlertKind = z.infer<typeof AlertKind>

/** What is inside an alert's seal, at `places.alert`. */
export const AlertText = z.object({
  kind: AlertKind,
  /** The topic's title. */
  title: z.string(),
  text: z.string(),
  runner: Id,
  /** Set for an approval that is a form or a link. It can be answered only in the app. */
  isQuestion: z.optional(z.boolean()),
  /** For an approval: the options that Allow and Deny stand for. */
  answer: z.optional(
    z.object({ approval: Id, allow: z.optional(z.string()), deny: z.optional(z.string()) }),
  ),
})
export type AlertText = z.infer<typeof AlertText>

/** Small enough that a whole message fits the 3,993 bytes of a push. */
export const SealedAlert = z.object({
  id: Id,
  kind: AlertKind,
  body: z.string().check(z.maxLength(3000)),
})
export type SealedAlert = z.infer<typeof SealedAlert>

/**
 * The devices that answered a topic's latest approvals, which need not be told that they closed.
 */
const answered = z.array(z.object({ alert: Id, device: Id })).check(z.maxLength(32))

/** A topic's alerts as its runner keeps them. `standing` lists those that are still open. */
export const PlainAlerts = z.object({
  standing: z.array(z.extend(z.omit(AlertText, { runner: true }), { id: Id })),
  answered,
})
export type PlainAlerts = z.infer<typeof PlainAlerts>

/** A topic's alerts as the relay gets them, sealed. */
export const TopicAlerts = z.object({
  standing: z.array(SealedAlert).check(z.maxLength(32)),
  answered,
})
export type TopicAlerts = z.infer<typeof TopicAlerts>

/** `badge` counts the topics that need a human. */
const about = { topic: Id, badge: Count }

/** What a service worker gets. The push service's own encryption is around all of it. */
export const PushMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('alert'), ...about, alert: SealedAlert }),
  /** Only the relay can notice this. It has no key, so the device writes the text. */
  z.object({ type: z.literal('runnerLost'), ...about, runner: Id }),
  /** These alerts have been dealt with. Sent only to devices that were sent one of them. */
  z.object({ type: z.literal('clear'), ...about, alerts: z.array(Id) }),
  z.object({ type: z.literal('test') }),
])
export type PushMessage = z.infer<typeof PushMessage>

const Key = z.string().check(z.regex(/^[\w-]{1,128}={0,2}$/))

export const PushSubscription = z.object({
  endpoint: z.string().check(z.maxLength(2048)),
  keys: z.object({ p256dh: Key, auth: Key }),
})
export type PushSubscription = z.infer<typeof PushSubscription>

/** Which notifications one device wants. */
export const PushChoices = z.object({
  /** Kinds that it does not want, so that a new kind starts out on. */
  off: z.array(AlertKind).check(z.maxLength(32)),
  muted: z.array(Id).check(z.maxLength(500)),
})
export type PushChoices = z.infer<typeof PushChoices>

/** Changes the parts that are present. A null subscription ends notifications. */
export const PushChange = z.object({
  subscription: z.optional(z.nullable(PushSubscription)),
  choices: z.optional(PushChoices),
})
export type PushChange = z.infer<typeof PushChange>

export const PushState = z.object({
  /** The relay's VAPID key, in base64url. */
  publicKey: z.string(),
  /** Absent if this device has no subscription, or its push service has ended it. */
  endpoint: z.optional(z.string()),
  choices: PushChoices,
})
export type PushState = z.infer<typeof PushState>
