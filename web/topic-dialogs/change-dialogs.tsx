import type { VNode } from 'preact'
import { packageNames } from '../../shared/support/typed.ts'
import { useClient } from '../app/session.ts'
import { FormDialog } from '../runners/runner-form-dialog.tsx'
import { useOpenTopic } from '../topic/open-topic.ts'
import type { TopicDialogProps } from '../topic/topic-menu.tsx'
import { Field } from '../ui/field.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { AgentField } from './agent-field.tsx'
import { DirectoryField } from './directory-field.tsx'
import { TitleField } from './title-field.tsx'

export function RenameDialog(props: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  return (
    <FormDialog
      {...props}
      title="Rename topic"
      verb="Rename"
      needs="runner"
      action={(field) => topic.control('rename', { title: field('title') })}
    >
      <TitleField initial={props.info.title} />
    </FormDialog>
  )
}

export function AgentDialog(props: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  const runner = useClient().runners.value.find(({ id }) => id === topic.runner)
  return (
    <FormDialog
      {...props}
      title="Change agent"
      verb="Change agent"
      needs="idleTopic"
      action={(field) => topic.control('setAgent', { agent: field('agent') })}
    >
      <AgentField agents={runner?.agents ?? []} initial={props.info.agent} />
      <p>The transcript and the files stay, but the new agent has not seen the conversation.</p>
    </FormDialog>
  )
}

export function DirectoryDialog(props: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  return (
    <FormDialog
      {...props}
      title="Set directory"
      verb="Set directory"
      needs="idleTopic"
      action={(field) => topic.control('setDirectory', { dir: field('dir') })}
    >
      <DirectoryField
        runner={topic.runner}
        initial={props.info.dir}
        required
        hint="No files are moved. The agent starts a new conversation there."
      />
    </FormDialog>
  )
}

export function PackagesDialog(props: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  return (
    <FormDialog
      {...props}
      title="Set packages"
      verb="Set packages"
      needs="runner"
      action={(field) =>
        topic.control('setPackages', { packages: packageNames(field('packages')) })
      }
    >
      <Field label="Packages" hint="Separated by commas. A * stands for any text.">
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            name="packages"
            autofocus
            defaultValue={props.info.packages.join(', ')}
          />
        )}
      </Field>
    </FormDialog>
  )
}

export function ResetDialog(props: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  return (
    <FormDialog
      {...props}
      title="Reset topic"
      verb="Reset"
      needs="idleTopic"
      action={() => topic.control('reset', {})}
    >
      <p>
        The agent forgets the conversation, and any goal is dropped. The transcript and the files
        stay.
      </p>
    </FormDialog>
  )
}
