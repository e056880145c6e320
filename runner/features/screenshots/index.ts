import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { ScreenshotFolder } from './folder.ts'
import { crop, sizeOf } from './png.ts'

export type { ScreenshotFolder } from './folder.ts'

const FETCH_TIMEOUT_MS = 60_000

/** Capturing the Pharo world, and saving the region that a device picks from it. */
export const screenshots = defineFeature({
  name: 'screenshots',
  start({ root }) {
    const folder = new ScreenshotFolder(root)
    return { api: folder, forTopic: (topic, binding) => screenshotFeature(topic, binding, folder) }
  },
})

function screenshotFeature(
  topic: TopicContext,
  binding: ImageBinding,
  screenshots: ScreenshotFolder,
): TopicFeature {
  return {
    controls: {
      async captureScreen() {
        const png = await (await binding.use()).screenshot()
        return { ...sizeOf(png), png: topic.recorder.storeBlob(png) }
      },
      async saveScreenshot({ png: blob, region }) {
        const png = await topic.channel.readBlob(blob, AbortSignal.timeout(FETCH_TIMEOUT_MS))
        const picked = await crop(png, region ?? { x: 0, y: 0, ...sizeOf(png) })
        return screenshots.add(picked, new Date(topic.clock.now()))
      },
    },
  }
}
