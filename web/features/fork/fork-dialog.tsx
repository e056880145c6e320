import type { VNode } from 'preact'
import { forkTopic, titleOfFork } from '../../../shared/features/fork/client.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { navigate, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { TitleField } from '../../topic-dialogs/title-field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import type { ReadField } from '../../ui/use-submit.ts'

export function ForkDialog({ turn, onClose }: { turn: string; onClose(): void }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  async function fork(field: ReadField, signal: AbortSignal): Promise<void> {
    const { id } = await forkTopic(client, topic, { turn, title: field('title'), signal })
    navigate(paths.topic(id))
  }
  return (
    <FormDialog
      onClose={onClose}
      title="Fork topic"
      verb="Fork"
      blocker={useRunnerBlocker(topic.runner)}
      action={fork}
    >
      <TitleField initial={titleOfFork(topic.head.peek().card?.title ?? '')} />
      <p>
        The fork goes on from this exchange, and its agent remembers nothing later. It shares this
        topic's files and image as they are now.
      </p>
    </FormDialog>
  )
}
