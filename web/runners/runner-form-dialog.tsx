import type { ComponentChildren, VNode } from 'preact'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useClient } from '../app/session.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Notice } from '../ui/notice.tsx'
import { useSubmit } from '../ui/use-submit.ts'

interface Props {
  info: Pick<TopicInfo, 'runner' | 'turn'>
  onClose(): void
  title: string
  /** The button's label. */
  verb: string
  /** What the action cannot do without. An idle topic implies its runner. */
  needs?: 'runner' | 'idleTopic'
  action(field: (name: string) => string): Promise<unknown>
  children: ComponentChildren
}

/** A dialog that does one thing to a topic, and closes once that is done. */
export function FormDialog({ info, onClose, title, verb, needs, action, children }: Props): VNode {
  const online = useClient().isRunnerOnline(info.runner)
  const { busy, error, onSubmit } = useSubmit(async (field) => {
    await action(field)
    onClose()
  })
  const blocker =
    (needs && !online && 'The runner is offline. Start it with `pharo-relay runner`.') ||
    (needs === 'idleTopic' && info.turn && 'The agent is working. Wait for it, or stop it.')
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        {children}
        {blocker && <Notice tone="warning">{blocker}</Notice>}
        {error && (
          <Notice tone="danger" role="alert">
            {error}
          </Notice>
        )}
        <Button type="submit" variant="primary" disabled={busy || Boolean(blocker)}>
          {verb}
        </Button>
      </form>
    </Dialog>
  )
}
