import * as z from 'zod/mini'

/** The image that `--pharo` names, and that of every topic which has chosen none. */
export const DEFAULT_IMAGE = 'default'

export const NAME_RULE =
  "An image's name has up to 64 letters, digits, dots, dashes and underscores."

/** A name never holds a colon, so it cannot clash with that of a topic's own image. */
export const ImageName = z
  .string()
  .check(z.regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, NAME_RULE))

export const ImageAction = z.enum(['start', 'stop', 'restart', 'save'])
export type ImageAction = z.infer<typeof ImageAction>

/** The fields of a topic's card that say which image it has. */
export const IMAGE_CHOICE = {
  /** The name of the image that was chosen for it. Absent for `default`. */
  image: z.optional(z.string()),
  /** The name of the copy of that image in which it works, if it has one. */
  ownImage: z.optional(z.string()),
}
export type ImageChoice = z.infer<z.ZodMiniObject<typeof IMAGE_CHOICE>>

/** The name of the image that a topic works in. */
export function imageNameOf({ image, ownImage }: ImageChoice = {}): string {
  return ownImage ?? image ?? DEFAULT_IMAGE
}
