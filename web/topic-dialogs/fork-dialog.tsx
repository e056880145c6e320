import type { VNode } from 'preact'
import { forkTopic, titleOfFork } from '../../shared/client/features/fork-topic.ts'
import { navigate, paths } from '../app/router.ts'
import { useClient } from '../app/session.ts'
import { FormDialog } from '../runners/runner-form-dialog.tsx'
import { useOpenTopic } from '../topic/open-topic.ts'
import { TitleField } from './title-field.tsx'

export function ForkDialog({ turn, onClose }: { turn: string; onClose(): void }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  async function fork(field: (name: string) => string): Promise<void> {
    const { id } = await forkTopic(client, topic, { turn, title: field('title') })
    navigate(paths.topic(id))
  }
  const shared = { info: { runner: topic.runner }, onClose }
  return (
    <FormDialog {...shared} title="Fork topic" verb="Fork" needs="runner" action={fork}>
      <TitleField initial={titleOfFork(topic.head.peek().card?.title ?? '')} />
      <p>
        The fork goes on from this exchange, and its agent remembers nothing later. It shares this
        topic's files and image as they are now.
      </p>
    </FormDialog>
  )
}
