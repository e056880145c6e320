import type { VNode } from 'preact'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { describeItem } from '../../../shared/transcript/describe.ts'
import { Button } from '../../ui/button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { WithCommands } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'

export function RunLog({ topic }: { topic: TopicClient }): VNode {
  return (
    <Disclosure class="card run-log" summary="Log">
      {topic.hasOlder.value && (
        <Button variant="quiet" onClick={() => attempt(() => topic.loadOlder())}>
          Show earlier entries
        </Button>
      )}
      <ol class="plain-list" aria-label="Log">
        {topic.items.value.map((item) => (
          <li key={item.item}>
            <time title={new Date(item.at).toLocaleString()}>
              {new Date(item.at).toLocaleTimeString()}
            </time>
            <span class="plain-text">
              <WithCommands text={describeItem(item)} />
            </span>
          </li>
        ))}
      </ol>
    </Disclosure>
  )
}
