import './new-topic.css'
import { Fragment, type TargetedEvent, type VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import { startTopic } from '../../shared/features/start/client.ts'
import { packageNames } from '../../shared/support/typed.ts'
import { writeLocal } from '../platform/local-text.ts'
import { LAST_RUNNER, NoRunner, StartsLater, useRunnerField } from '../runners/runner-field.tsx'
import { useRelayBlocker } from '../state/blockers.ts'
import { Draft } from '../state/draft.ts'
import { navigate, path, paths, previousPath, returnTo } from '../state/router.ts'
import { useClient } from '../state/session.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Field } from '../ui/field.tsx'
import { Form } from '../ui/form.tsx'
import { fieldsOf, type ReadField } from '../ui/use-submit.ts'
import { VERBATIM } from '../ui/verbatim.ts'
import { AgentField, LAST_AGENT } from './agent-field.tsx'
import { DirectoryField } from './directory-field.tsx'
import { ImageFields, readImageFields } from './image-fields.tsx'
import { lastChoices, rememberChoices } from './last-choices.ts'
import { SessionFields } from './session-fields.tsx'
import { TitleField } from './title-field.tsx'
import { WorktreeFields } from './worktree-fields.tsx'

/** The fields that the next new topic on the same runner starts with. */
const REMEMBERED = ['dir', 'worktree', 'image', 'ownImage']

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
  const draft = useMemo(() => new Draft('new'), [])
  const last = useMemo(() => lastChoices(runner.id), [runner.id])
  const hasImageChoice = !!last.ownImage || (!!last.image && last.image !== DEFAULT_IMAGE)

  async function create(field: ReadField, closed: AbortSignal): Promise<void> {
    const optional = (name: string): string | undefined => field(name) || undefined
    const picks = { model: optional('model'), mode: optional('mode') }
    const options = {
      runner: runner.id,
      prompt: optional('prompt'),
      title: optional('title'),
      agent: field('agent'),
      dir: optional('dir'),
      worktree: field('worktree') ? true : undefined,
      base: optional('base'),
      branch: optional('branch'),
      packages: packageNames(field('packages')),
      ...picks,
      ...readImageFields(field),
    }
    const { info } = await startTopic(client, options, closed)
    draft.set('')
    writeLocal(LAST_AGENT, info.agent)
    writeLocal(LAST_RUNNER, runner.id)
    rememberChoices(Object.fromEntries(REMEMBERED.map((name) => [name, field(name)])), runner.id)
    rememberChoices(picks, runner.id, 'agent', info.agent)
    if (options.worktree) rememberChoices({ base: options.base }, runner.id, 'dir', field('dir'))
    if (path.peek() === paths.newTopic) navigate(paths.topic(info.id), { replace: true })
  }

  /** A directory counts once its field is left, so that no agent starts in half a path. */
  function startEarly({ type, target, currentTarget }: TargetedEvent<HTMLFormElement>): void {
    if (type === 'input' && !(target instanceof HTMLTextAreaElement)) return
    const field = fieldsOf(currentTarget)
    const place = { dir: field('dir') || undefined, worktree: field('worktree') !== '' }
    if (field('prompt')) client.typing(runner.id, { agent: field('agent'), ...place })
  }

  return (
    <Form verb="Create topic" blocker={useRelayBlocker()} action={create} onEdit={startEarly}>
      <PromptField draft={draft} />
      {runnerField}
      <Fragment key={runner.id}>
        <DirectoryField
          runner={runner.id}
          initial={last.dir}
          hint="Leave it empty to give the topic a new folder."
        >
          {(dir) => <WorktreeFields runner={runner.id} dir={dir} />}
        </DirectoryField>
        <AgentField agents={runner.agents}>
          {(agent) => <SessionFields key={agent} runner={runner.id} agent={agent} />}
        </AgentField>
      </Fragment>
      <TitleField optional />
      {/* Unlike Disclosure, this keeps its fields in the form while it is closed. */}
      <details class="more-options" open={hasImageChoice}>
        <summary>More options</summary>
        <div class="stack">
          <ImageFields key={runner.id} runner={runner} last={last} />
          <Field
            label="Packages"
            hint="Separated by commas. By default, what the folder's baseline loads."
          >
            {(control) => (
              <input {...control} {...VERBATIM} name="packages" placeholder="Optional" />
            )}
          </Field>
        </div>
      </details>
      <StartsLater runner={runner.id} />
    </Form>
  )
}

function PromptField({ draft }: { draft: Draft }): VNode {
  return (
    <Field label="First prompt">
      {(control) => (
        <textarea
          {...control}
          name="prompt"
          rows={3}
          autofocus
          placeholder="What is the job?"
          value={draft.text.value}
          onInput={(event) => draft.set(event.currentTarget.value)}
          onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) => {
            if (key === 'Enter' && (metaKey || ctrlKey)) currentTarget.form?.requestSubmit()
          }}
        />
      )}
    </Field>
  )
}
