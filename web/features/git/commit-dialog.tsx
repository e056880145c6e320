import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { describeCommit, suggestMessage } from '../../../shared/features/git/describe.ts'
import type { GitStatus, UncommittedFile } from '../../../shared/features/git/schema.ts'
import { listNames } from '../../../shared/support/text.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { Checkbox } from '../../ui/checkbox.tsx'
import { count } from '../../ui/count.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { toast } from '../../ui/toast.tsx'

const CHANGES = { added: 'Added', changed: 'Changed', removed: 'Removed' }

export function CommitDialog({ status, onClose }: { status: GitStatus; onClose(): void }): VNode {
  const { topic } = useOpenTopic()
  const control = useControl()
  const { title = '', packages = [] } = topic.head.value.card ?? {}
  const ticks = useSignal<ReadonlyMap<string, boolean>>(new Map())
  const isChosen = ({ path, earlier }: UncommittedFile): boolean =>
    ticks.value.get(path) ?? !earlier
  const chosen = status.files.filter(isChosen)
  // The suggestion follows the chosen files until the user types.
  const typed = useSignal<string | undefined>(undefined)
  const message = typed.value ?? suggestMessage(title, chosen)
  const unlisted = status.changed - status.files.length
  const blocker = useRunnerBlocker(topic.runner)

  async function commit(): Promise<void> {
    const files = chosen.map(({ path }) => path)
    toast(describeCommit(await control('gitCommit', { message, files })))
  }

  return (
    <FormDialog
      title="Commit"
      verb={`Commit ${count(chosen.length, 'file')}`}
      blocker={blocker ?? (chosen.length === 0 ? 'Choose one or more files.' : undefined)}
      action={commit}
      onClose={onClose}
    >
      {packages.length > 0 && <OnlyInImage />}
      <Field label="Commit message">
        {(field) => (
          <textarea
            {...field}
            rows={5}
            required
            value={message}
            onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
          />
        )}
      </Field>
      <div class="git-files">
        <ShowMore items={status.files} atFirst={50}>
          {(file) => (
            <Checkbox
              key={file.path}
              checked={isChosen(file)}
              hint={CHANGES[file.change] + (file.earlier ? ' before this topic' : '')}
              onChange={({ currentTarget }) =>
                (ticks.value = new Map(ticks.value).set(file.path, currentTarget.checked))
              }
            >
              {file.path}
            </Checkbox>
          )}
        </ShowMore>
        {unlisted > 0 && <p class="hint">{count(unlisted, 'more file')} must wait for the next.</p>}
      </div>
    </FormDialog>
  )
}

/** A commit takes files, so it would silently lack what has not been exported. */
function OnlyInImage(): VNode | null {
  const { topic } = useOpenTopic()
  const { value } = useQuery('syncStatus', { topic: topic.id }, undefined, { wakesImage: true })
  const differences = value?.differences ?? []
  const inImage = differences.filter(({ side }) => side === 'image' || side === 'conflict')
  if (inImage.length === 0) return null
  const names = listNames(inImage.map(({ name }) => name))
  return <Notice tone="warning">{`Export first to commit the image's changes to ${names}.`}</Notice>
}
