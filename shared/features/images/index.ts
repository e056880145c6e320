import * as z from 'zod/mini'
import { ImageInfo } from '../../protocol/image.ts'
import { ImageAction } from './schema.ts'

export const imagesProtocol = {
  controls: {
    /** Saves the topic's image, and starts it again with a window. */
    openOnDesktop: { params: z.object({}), result: z.unknown() },
    /** Moves a topic to another of its runner's images. */
    setImage: { params: z.object({ name: z.string() }), result: z.unknown() },
    /** For the runner topic. */
    controlImage: {
      params: z.object({ name: z.string(), action: ImageAction }),
      result: ImageInfo,
    },
  },
  queries: {
    /** Fresher than the runner's card, and with the topics' own images that are stopped. */
    images: { params: z.object({}), result: z.array(ImageInfo) },
  },
}
