import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import type { TopicSizes } from '../../../shared/features/storage/schema.ts'
import { formatBytes, largestFirst, marksOf } from '../../../shared/features/storage/usage.ts'
import { useClient } from '../../state/session.ts'
import { Button } from '../../ui/button.tsx'

interface Props {
  sizes: TopicSizes
  disabled: boolean | undefined
  onOffload(topic: TopicInfo): void
  onBringBack(topic: TopicInfo): void
}

const SHOWN = 8

/** The largest topics, or those whose titles match what is typed. */
export function TopicRows({ sizes, disabled, onOffload, onBringBack }: Props): VNode {
  const typed = useSignal('')
  const all = largestFirst(useClient().allTopics.value, sizes)
  const wanted = typed.value.trim().toLowerCase()
  const shown = all.filter(({ title }) => title.toLowerCase().includes(wanted)).slice(0, SHOWN)
  return (
    <section aria-label="Largest topics">
      <h3 class="storage-heading">Largest topics</h3>
      {all.length > SHOWN && (
        <input
          class="field-control"
          type="search"
          aria-label="Find a topic"
          placeholder="Find a topic"
          onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        />
      )}
      <ul class="plain-list">
        {shown.map((topic) => (
          <li key={topic.id} class="storage-row">
            <div>
              <p class="truncate">{topic.title}</p>
              <small class="hint">
                {[formatBytes(topic.bytes), ...marksOf(topic)].join(' · ')}
              </small>
            </div>
            {topic.offloaded && (
              <Button
                aria-label={`Bring back ${topic.title}`}
                disabled={disabled}
                onClick={() => onBringBack(topic)}
              >
                Bring back
              </Button>
            )}
            {topic.freeable && (
              <Button
                aria-label={`Offload ${topic.title}`}
                disabled={disabled}
                onClick={() => onOffload(topic)}
              >
                Offload
              </Button>
            )}
          </li>
        ))}
      </ul>
    </section>
  )
}
