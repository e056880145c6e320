import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { forkObstacle } from '../../../shared/features/fork/fork-points.ts'
import type { ItemOf } from '../../../shared/transcript/items.ts'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import type { ForkDialog } from './fork-dialog.tsx'

export const forkUi: WebFeature = {
  footer: (item) => (item.kind === 'turnEnd' ? <ForkButton end={item} /> : null),
}

function ForkButton({ end }: { end: ItemOf<'turnEnd'> }): VNode | null {
  const head = useOpenTopic().topic.head.value
  const shown = useSignal<typeof ForkDialog | undefined>(undefined)
  const Shown = shown.value
  if (forkObstacle(head, end)) return null
  async function open(): Promise<void> {
    shown.value = (await import('./fork-dialog.tsx')).ForkDialog
  }
  return (
    <>
      <Button variant="quiet" icon="fork" class="fork-here" onClick={() => attempt(open)}>
        Fork from here
      </Button>
      {Shown && <Shown turn={end.turn} onClose={() => (shown.value = undefined)} />}
    </>
  )
}
