import type { VNode } from 'preact'
import { packageNames } from '../../../shared/support/typed.ts'
import type { TopicDialogProps } from '../../slots/feature.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useClient } from '../../state/session.ts'
import { useControl } from '../../state/use-control.ts'
import { useIdleBlocker } from '../../state/use-idle-blocker.ts'
import { AgentField } from '../../topic-dialogs/agent-field.tsx'
import { DirectoryField } from '../../topic-dialogs/directory-field.tsx'
import { TitleField } from '../../topic-dialogs/title-field.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'

export function RenameDialog({ info, onClose }: TopicDialogProps): VNode {
  const control = useControl()
  return (
    <FormDialog
      onClose={onClose}
      title="Rename topic"
      verb="Rename"
      blocker={useRunnerBlocker(info.runner)}
      action={(field) => control('rename', { title: field('title') })}
    >
      <TitleField initial={info.title} />
    </FormDialog>
  )
}

export function AgentDialog({ info, onClose }: TopicDialogProps): VNode {
  const control = useControl()
  const runner = useClient().runners.value.find(({ id }) => id === info.runner)
  return (
    <FormDialog
      onClose={onClose}
      title="Change agent"
      verb="Change agent"
      blocker={useIdleBlocker(info)}
      action={(field) => control('setAgent', { agent: field('agent') })}
    >
      <AgentField agents={runner?.agents ?? []} initial={info.agent} />
      <p>The transcript and the files stay, but the new agent has not seen the conversation.</p>
    </FormDialog>
  )
}

export function DirectoryDialog({ info, onClose }: TopicDialogProps): VNode {
  const control = useControl()
  return (
    <FormDialog
      onClose={onClose}
      title="Set directory"
      verb="Set directory"
      blocker={useIdleBlocker(info)}
      action={(field) => control('setDirectory', { dir: field('dir') })}
    >
      <DirectoryField
        runner={info.runner}
        initial={info.dir}
        required
        hint="No files are moved. The agent starts a new conversation there."
      />
    </FormDialog>
  )
}

export function PackagesDialog({ info, onClose }: TopicDialogProps): VNode {
  const control = useControl()
  return (
    <FormDialog
      onClose={onClose}
      title="Set packages"
      verb="Set packages"
      blocker={useRunnerBlocker(info.runner)}
      action={(field) => control('setPackages', { packages: packageNames(field('packages')) })}
    >
      <Field label="Packages" hint="Separated by commas. A * stands for any text.">
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            name="packages"
            autofocus
            defaultValue={info.packages.join(', ')}
          />
        )}
      </Field>
    </FormDialog>
  )
}

export function ResetDialog({ info, onClose }: TopicDialogProps): VNode {
  const control = useControl()
  return (
    <FormDialog
      onClose={onClose}
      title="Reset topic"
      verb="Reset"
      destructive
      blocker={useIdleBlocker(info)}
      action={() => control('reset', {})}
    >
      <p>
        The agent forgets the conversation, and any goal is dropped. The transcript and the files
        stay.
      </p>
    </FormDialog>
  )
}
