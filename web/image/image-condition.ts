// The part of an image's state that a topic's first paint needs. The rest is in image-state.ts.
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { DEFAULT_IMAGE, imageNameOf } from '../../shared/features/images/schema.ts'
import { type ImageInfo, isAnswering } from '../../shared/protocol/image.ts'
import { useRunnerBlocker } from '../state/blockers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'

export type Condition = ImageInfo['state'] | 'other' | 'unknown'

const LABELS: Partial<Record<Condition, string>> = { gone: 'No image', other: 'Other image' }
const TONES: Partial<Record<Condition, string>> = {
  running: 'success',
  restarted: 'success',
  frozen: 'warning',
  other: 'warning',
  waiting: 'warning',
  failed: 'danger',
}

export function labelOf(condition: Condition): string {
  return LABELS[condition] ?? `Image ${condition}`
}

export function toneOf(condition: Condition): string {
  return TONES[condition] ?? 'muted'
}

/** A runner of 0.1.0 tells only of its one image. */
export function imagesOf({ image, images }: Pick<RunnerInfo, 'image' | 'images'>): ImageInfo[] {
  return images ?? (image ? [{ ...image, name: DEFAULT_IMAGE, managed: false, status: image }] : [])
}

export function useRunner(): RunnerInfo | undefined {
  const { runner } = useOpenTopic().topic
  return useClient().runners.value.find(({ id }) => id === runner)
}

/** The open topic's image, where its runner lists it. */
export function useImageCondition(): { condition: Condition; info?: ImageInfo } {
  const { topic } = useOpenTopic()
  const { card, image: bound } = topic.head.value
  const info = imagesOf(useRunner() ?? {}).find(({ name }) => name === imageNameOf(card))
  if (useRunnerBlocker(topic.runner)) return { condition: 'unknown' }
  // A runner leaves its topics' own images out while they are stopped.
  if (!info) return { condition: card?.ownImage ? 'stopped' : 'gone' }
  const { state, own, status } = info
  const isOther = isAnswering(info) && !own && bound && status.path && bound !== status.path
  return { condition: isOther ? 'other' : state, info }
}
