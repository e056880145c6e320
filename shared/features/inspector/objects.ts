import * as z from 'zod/mini'
import { CodeRef } from '../../protocol/image.ts'
import { Count } from '../../protocol/primitives.ts'

export const SLOTS_PER_PAGE = 50

/** Names an object that an evaluation left in the image's table, until it is evicted. */
export const ObjectHandle = z.string().check(z.minLength(1), z.maxLength(200))

/** A kept object, or with `path` one reached from it. Each step is a slot's `index`. */
export const ObjectRef = z.object({
  handle: ObjectHandle,
  path: z.array(Count).check(z.maxLength(100)),
})
export type ObjectRef = z.infer<typeof ObjectRef>

/** `text` is a literal's value or a class's name. For any other object it is `a Foo`. */
const Summary = { className: z.string(), text: z.string() }

export const ObjectSlot = z.object({
  ...Summary,
  index: Count,
  /** A variable's name, an element's position or a dictionary's key. */
  name: z.string(),
  kind: z.enum(['named', 'element']),
  /** How many slots the value has in turn. */
  size: Count,
})
export type ObjectSlot = z.infer<typeof ObjectSlot>

/** An object as it is now, with a page of its `size` slots: named ones, then elements. */
export const ObjectPage = z.object({ ...Summary, size: Count, slots: z.array(ObjectSlot) })
export type ObjectPage = z.infer<typeof ObjectPage>

/** What evaluated code asked to have shown, with `pharo browse:` or `pharo inspect:`. */
export const ViewRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('browse'), ref: CodeRef }),
  z.object({ kind: z.literal('inspect'), handle: ObjectHandle, ...Summary }),
])
export type ViewRequest = z.infer<typeof ViewRequest>

/** What an evaluation leaves besides its output. */
export const LiveResult = z.object({
  /** Missing if the code failed, or where our Smalltalk package is not loaded. */
  handle: z.optional(ObjectHandle),
  requests: z.array(ViewRequest),
})
export type LiveResult = z.infer<typeof LiveResult>
