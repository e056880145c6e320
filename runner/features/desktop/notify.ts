import { effect, untracked } from '@preact/signals-core'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { RunnerContext } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { Image, OpenedDebugger } from '../../image/types.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { mentionOf } from './hand-over.ts'

interface Listener {
  readonly topic: TopicContext
  readonly binding: ImageBinding
  /** When its last turn began, if one has since the runner started. */
  promptedAt?: number
}

/** Tells of each debugger that opens in an image, in one topic: the latest used that wants to hear. */
export class DebuggerNotifier {
  readonly #listeners = new Set<Listener>()
  readonly close: () => void

  constructor({ images, report }: Pick<RunnerContext, 'images' | 'report'>) {
    const told = new WeakSet<OpenedDebugger>()
    this.close = effect(() => {
      for (const { image } of images.all.value) {
        const opened = image.openedDebugger.value
        if (!opened || told.has(opened)) continue
        told.add(opened)
        untracked(() => this.#notify(image, opened)).catch((error) =>
          report(`Nobody was told of a debugger in the image. ${messageOf(error)}`),
        )
      }
    })
  }

  forTopic(topic: TopicContext, binding: ImageBinding): TopicFeature {
    const listener: Listener = { topic, binding }
    this.#listeners.add(listener)
    return {
      beforeTurn() {
        listener.promptedAt = topic.clock.now()
      },
      stop: () => void this.#listeners.delete(listener),
    }
  }

  async #notify(image: Image, { window, reason }: OpenedDebugger): Promise<void> {
    const candidates = [...this.#listeners]
      .filter(({ topic, binding }) => isInUse(topic) && binding.find() === image)
      .sort((a, b) => usedAt(b) - usedAt(a))
    for (const { topic } of candidates) {
      if (!(await topic.settings()).notifyOfDebuggers) continue
      const text = `A debugger opened in Pharo: ${reason}`
      const offer = `To hand its process to this topic, send ${mentionOf(window)} in a prompt.`
      postNotice(topic.recorder, 'warning', `${text}\n${offer}`)
      // Relays and devices of 0.1.0 would refuse a new kind of alert.
      topic.alerts.raiseNews({ kind: 'turnFailed', text })
      return
    }
  }
}

function isInUse({ recorder: { head } }: TopicContext): boolean {
  return head.card?.dir !== undefined && !head.card.partOf
}

function usedAt({ topic, promptedAt }: Listener): number {
  return promptedAt ?? topic.card().createdAt
}
