import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { forkObstacle } from '../../shared/features/fork/fork-points.ts'
import { describeEnding } from '../../shared/transcript/describe.ts'
import type { ItemOf } from '../../shared/transcript/items.ts'
import type { ForkDialog } from '../features/fork/fork-dialog.tsx'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'

export function TurnEnd({ end }: { end: ItemOf<'turnEnd'> }): VNode {
  const { reason, detail, turn } = end
  const canFork = !forkObstacle(useOpenTopic().topic.head.value, end)
  const tone = reason === 'failed' ? 'danger' : 'warning'
  return (
    <>
      {reason !== 'done' && (
        <Notice tone={reason === 'cancelled' ? 'muted' : tone}>
          {describeEnding(reason, detail)}
        </Notice>
      )}
      {canFork && <ForkButton turn={turn} />}
    </>
  )
}

function ForkButton({ turn }: { turn: string }): VNode {
  const shown = useSignal<typeof ForkDialog | undefined>(undefined)
  const Shown = shown.value
  async function open(): Promise<void> {
    shown.value = (await import('../features/fork/fork-dialog.tsx')).ForkDialog
  }
  return (
    <>
      <Button variant="quiet" icon="fork" class="fork-here" onClick={() => attempt(open)}>
        Fork from here
      </Button>
      {Shown && <Shown turn={turn} onClose={() => (shown.value = undefined)} />}
    </>
  )
}
