import { imageNameOf } from '../../shared/features/images/schema.ts'
import type { Head } from '../../shared/protocol/head.ts'
import type { ImageInfo, ImageStatus } from '../../shared/protocol/image.ts'
import { parseUrl } from '../../shared/support/url.ts'
import { useRunnerBlocker } from '../state/blockers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { type Condition, useImageCondition } from './image-condition.ts'

interface ImageState {
  readonly condition: Condition
  readonly status?: ImageStatus
  /** Why the runner cannot be reached now. */
  readonly runnerBlocker?: string
  /** Why code cannot run in the topic's image now. */
  readonly imageBlocker?: string
}

/** The image as the open topic sees it. */
export function useImage(): ImageState {
  const { topic } = useOpenTopic()
  const { condition, info } = useImageCondition()
  const runnerBlocker = useRunnerBlocker(topic.runner)
  const imageBlocker = runnerBlocker ?? blockerOf(condition, info, topic.head.value)
  return { condition, status: info?.status, runnerBlocker, imageBlocker }
}

function blockerOf(
  condition: Condition,
  info: ImageInfo | undefined,
  { card, image: bound }: Head,
): string | undefined {
  switch (condition) {
    case 'frozen':
      return 'The image does not answer. Interrupt it in Pharo, or wait for it.'
    case 'other':
      return `This topic belongs to ${bound}, but ${info?.status.path} is running.`
    case 'stopped':
      return 'The image is stopped. It starts with the next prompt.'
    case 'waiting':
      return 'The image waits for another to stop, since only so many may run at once.'
    case 'starting':
    case 'stopping':
      return `The image is ${condition}…`
    case 'failed':
      return info?.problem ?? 'The image has failed.'
    case 'gone': {
      if (!info && card?.image) return `The runner has no image named ${imageNameOf(card)}.`
      const where = info && parseUrl(info.status.url) ? ` at ${info.status.url}` : ''
      return `No image is running${where}. Start Pharo and its interop server.`
    }
    default:
      return undefined
  }
}
