import type { VNode } from 'preact'
import { RUNNER_REVOKED } from '../../../shared/client/workspace/revoked-runner.ts'
import { exportTopic } from '../../../shared/features/export/client.ts'
import { copyTopic, titleOfCopy } from '../../../shared/features/lifecycle/client.ts'
import { StartsLater } from '../../runners/runner-field.tsx'
import type { TopicDialogProps } from '../../slots/feature.ts'
import { useRelayBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { navigate, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { TitleField } from '../../topic-dialogs/title-field.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import type { ReadField } from '../../ui/use-submit.ts'

/** A browser may not start reading a download until the user has said where it goes. */
const DOWNLOAD_MS = 60_000

export function CopyDialog({ info, onClose }: TopicDialogProps): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const relayBlocker = useRelayBlocker()
  const blocker = client.isRunnerRevoked(info.runner) ? RUNNER_REVOKED : relayBlocker
  async function copy(field: ReadField, closed: AbortSignal): Promise<void> {
    const { id } = await copyTopic(client, topic, field('title'), closed)
    navigate(paths.topic(id))
  }
  return (
    <FormDialog onClose={onClose} title="Copy topic" verb="Copy" blocker={blocker} action={copy}>
      <TitleField initial={titleOfCopy(info.title)} />
      <p>The copy has the same agent, directory, packages and settings, and no messages.</p>
      <StartsLater runner={info.runner} />
    </FormDialog>
  )
}

export function ExportDialog({ info, onClose }: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  async function download(field: ReadField, closed: AbortSignal): Promise<void> {
    const format = field('format') === 'json' ? 'json' : 'markdown'
    const pieces: Blob[] = []
    for await (const piece of exportTopic(topic, format, closed)) pieces.push(new Blob([piece]))
    closed.throwIfAborted()
    const [extension, type] =
      format === 'json' ? ['json', 'application/json'] : ['md', 'text/markdown']
    const link = document.createElement('a')
    link.href = URL.createObjectURL(new Blob(pieces, { type }))
    link.download = `${info.title}.${extension}`
    link.click()
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS)
  }
  return (
    <FormDialog
      onClose={onClose}
      title="Export transcript"
      verb="Download"
      blocker={useRelayBlocker()}
      action={download}
    >
      <Field label="Format" hint="The file is not encrypted, and holds all tool output.">
        {(control) => (
          <select {...control} name="format">
            <option value="markdown">Markdown</option>
            <option value="json">JSON</option>
          </select>
        )}
      </Field>
    </FormDialog>
  )
}

export function DeleteDialog({ info, onClose }: TopicDialogProps): VNode {
  const client = useClient()
  const { id, title, turn, worktree } = info
  async function remove(): Promise<void> {
    await client.deleteTopic(id)
    navigate(paths.home, { replace: true })
  }
  return (
    <FormDialog
      onClose={onClose}
      title="Delete topic"
      verb="Delete"
      destructive
      blocker={useRelayBlocker()}
      action={remove}
    >
      <p class="plain-text">
        <strong>{title}</strong> and its transcript go from every device, for good.
        {turn && ' The agent is stopped in the middle of its work.'}
        {worktree
          ? ' Its branch stays, and so does its worktree if that has uncommitted work.'
          : ' Its directory is untouched.'}
      </p>
    </FormDialog>
  )
}
