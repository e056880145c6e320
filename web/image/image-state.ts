import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { type ImageStatus, isAnswering } from '../../shared/protocol/image.ts'
import { parseUrl } from '../../shared/support/url.ts'
import { useRunnerBlocker } from '../state/blockers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'

type Condition = ImageStatus['state'] | 'other' | 'unknown'

export const CONDITIONS: Record<Condition, { label: string; tone: string }> = {
  running: { label: 'Image running', tone: 'success' },
  restarted: { label: 'Image restarted', tone: 'success' },
  frozen: { label: 'Image frozen', tone: 'warning' },
  gone: { label: 'No image', tone: 'muted' },
  other: { label: 'Other image', tone: 'warning' },
  unknown: { label: 'Image unknown', tone: 'muted' },
}

interface ImageState {
  readonly condition: Condition
  readonly status?: ImageStatus
  /** Why the runner cannot be reached now. */
  readonly runnerBlocker?: string
  /** Why code cannot run in the topic's image now. */
  readonly imageBlocker?: string
}

export function useRunner(): RunnerInfo | undefined {
  const { runner } = useOpenTopic().topic
  return useClient().runners.value.find(({ id }) => id === runner)
}

/** The image as the open topic sees it. */
export function useImage(): ImageState {
  const { topic } = useOpenTopic()
  const bound = topic.head.value.image
  const status = useRunner()?.image
  const runnerBlocker = useRunnerBlocker(topic.runner)
  if (runnerBlocker) return { condition: 'unknown', runnerBlocker, imageBlocker: runnerBlocker }
  if (status?.state === 'frozen') {
    const imageBlocker = 'The image does not answer. Interrupt it in Pharo, or wait for it.'
    return { condition: 'frozen', status, imageBlocker }
  }
  if (!status || !isAnswering(status)) {
    const where = status && parseUrl(status.url) ? ` at ${status.url}` : ''
    const imageBlocker = `No image is running${where}. Start Pharo and its interop server.`
    return { condition: 'gone', status, imageBlocker }
  }
  if (bound && status.path && bound !== status.path) {
    const imageBlocker = `This topic belongs to ${bound}, but ${status.path} is running.`
    return { condition: 'other', status, imageBlocker }
  }
  return { condition: status.state, status }
}
