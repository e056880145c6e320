import type { VNode } from 'preact'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { packageNames } from '../../shared/support/typed.ts'
import { writeLocal } from '../platform/local-text.ts'
import { LAST_RUNNER, NoRunner, StartsLater, useRunnerField } from '../runners/runner-field.tsx'
import { useRelayBlocker } from '../state/blockers.ts'
import { navigate, path, paths, previousPath, returnTo } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { Checkbox } from '../ui/checkbox.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field } from '../ui/field.tsx'
import { Form } from '../ui/form.tsx'
import type { ReadField } from '../ui/use-submit.ts'
import { VERBATIM } from '../ui/verbatim.ts'
import { AgentField, LAST_AGENT } from './agent-field.tsx'
import { DirectoryField } from './directory-field.tsx'
import { ImageFields, readImageFields } from './image-fields.tsx'
import { TitleField } from './title-field.tsx'

export function NewTopicDialog(): VNode | null {
  const { runner, runnerField } = useRunnerField()
  const isConnecting = useClient().state.value.phase === 'connecting'
  if (isConnecting) return null
  return (
    <Dialog title="New topic" onClose={() => returnTo(previousPath() ?? paths.home)}>
      {runner ? <NewTopicForm runner={runner} runnerField={runnerField} /> : <NoRunner />}
    </Dialog>
  )
}

function NewTopicForm({
  runner,
  runnerField,
}: {
  runner: RunnerInfo
  runnerField: VNode | false
}): VNode {
  const client = useClient()
  async function create(field: ReadField, closed: AbortSignal): Promise<void> {
    const fields = {
      runner: runner.id,
      title: field('title'),
      agent: field('agent'),
      dir: field('dir') || undefined,
      worktree: field('worktree') ? true : undefined,
      packages: packageNames(field('packages')),
      ...readImageFields(field),
    }
    const { id, agent } = await client.createTopic(fields, closed)
    writeLocal(LAST_AGENT, agent)
    writeLocal(LAST_RUNNER, runner.id)
    if (path.peek() === paths.newTopic) navigate(paths.topic(id), { replace: true })
  }
  return (
    <Form verb="Create topic" blocker={useRelayBlocker()} action={create}>
      <TitleField />
      {runnerField}
      <AgentField key={runner.id} agents={runner.agents} />
      <DirectoryField runner={runner.id} hint="Leave it empty to give the topic a new folder." />
      <Checkbox
        name="worktree"
        hint="A branch and a folder for this topic alone, from the repository in that directory."
      >
        Give it its own git worktree
      </Checkbox>
      <ImageFields key={`images of ${runner.id}`} runner={runner} />
      <Field
        label="Packages"
        hint="Separated by commas. By default, what the folder's baseline loads."
      >
        {(control) => <input {...control} {...VERBATIM} name="packages" placeholder="Optional" />}
      </Field>
      <StartsLater runner={runner.id} />
    </Form>
  )
}
