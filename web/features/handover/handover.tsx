import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { TopicDialogProps } from '../../slots/feature.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Notice } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'

/** Only a terminal can start the agent's program, so this gives the command. */
export function HandoverDialog({ info, onClose }: TopicDialogProps): VNode {
  return (
    <Dialog title="Go on in a terminal" onClose={onClose}>
      <div class="stack">
        <p>
          On the runner's computer, run{' '}
          <code>pharo-relay topic handover {info.id.slice(0, 8)}</code>
        </p>
        <p>
          It stops the agent here, and opens this conversation in the agent's own program. Once you
          leave that, this topic shows what was said and takes prompts again.
        </p>
      </div>
    </Dialog>
  )
}

export function HandedOverBanner(): VNode {
  const control = useControl()
  const blocker = useRunnerBlocker(useOpenTopic().topic.runner)
  const busy = useSignal(false)
  async function takeBack(): Promise<void> {
    busy.value = true
    await control('takeBack', {}).finally(() => (busy.value = false))
  }
  const button = (
    <ControlButton blocker={blocker} busy={busy.value} onClick={() => attempt(takeBack)}>
      Take back
    </ControlButton>
  )
  return (
    <Notice tone="muted" role="status" action={button}>
      This session was handed over to a terminal. Leave the program there to go on here.
    </Notice>
  )
}
