import { signal } from '@preact/signals'
import type { ViewRequest } from '../../../shared/features/inspector/objects.ts'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { perTopic } from '../../state/per-topic.ts'

export type Subject =
  | { readonly kind: 'evaluation'; readonly item: number }
  | { readonly kind: 'context' }
  | { readonly kind: 'object'; readonly title: string; readonly handle: string }
  | { readonly kind: 'requests'; readonly requests: readonly ViewRequest[] }

/** What the topic's inspector shows, and whether this device follows its agent. */
export const useInspection = perTopic(({ topic }) => {
  const key = `follow/${topic.id}`
  const subject = signal<Subject | undefined>(undefined)
  const followsAgent = signal(readLocal(key) !== '')
  return {
    subject,
    followsAgent,
    show(next: Subject | undefined): void {
      subject.value = next
    },
    follow(on: boolean): void {
      followsAgent.value = on
      writeLocal(key, on ? 'on' : '')
    },
  }
})
