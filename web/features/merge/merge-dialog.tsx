import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { controlNow } from '../../../shared/client/control-now.ts'
import { describeMerge } from '../../../shared/features/merge/describe.ts'
import type {
  MergeChoices,
  MergeConflict,
  MergeResult,
  MergeSide,
} from '../../../shared/features/merge/schema.ts'
import { LazyDiff } from '../../code/lazy-diff.tsx'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Form } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { toast } from '../../ui/toast.tsx'
import type { ReadField } from '../../ui/use-submit.ts'

export type Direction = 'updateFromBase' | 'mergeIntoBase'

interface Props {
  direction: Direction
  title: string
  base: string
  blocker: string | undefined
  onMerged(): void
  onClose(): void
}

/** Asks before a merge, and then about each conflict until none is left. */
export function MergeDialog({ direction, title, base, blocker, onMerged, onClose }: Props): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const stopped = useSignal<MergeResult | undefined>(undefined)
  const choices = useSignal<MergeChoices>({})
  const isUpdate = direction === 'updateFromBase'

  async function merge(_: ReadField, closed: AbortSignal): Promise<void> {
    const result = await controlNow(client, topic, direction, { choices: choices.value }, closed)
    if (result.state === 'conflicts') {
      stopped.value = result
      return
    }
    toast(describeMerge(result))
    onMerged()
    if (!closed.aborted) onClose()
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form verb={isUpdate ? 'Update' : 'Merge'} blocker={blocker} action={merge}>
        {stopped.value ? (
          <Notice tone="warning" role="status">
            {describeMerge(stopped.value)}
          </Notice>
        ) : (
          <p class="merge-name">
            {isUpdate
              ? `The commits of ${base} come into this topic's branch.`
              : `This topic's commits go into ${base}. Nothing is pushed.`}{' '}
            You decide any conflict before a file changes.
          </p>
        )}
        {stopped.value?.conflicts.map((conflict) => (
          <ConflictChoice
            key={conflict.id}
            conflict={conflict}
            base={base}
            onChoose={(side) => (choices.value = { ...choices.value, [conflict.id]: side })}
          />
        ))}
      </Form>
    </Dialog>
  )
}

interface ChoiceProps {
  conflict: MergeConflict
  base: string
  onChoose(side: MergeSide): void
}

function ConflictChoice({ conflict, base, onChoose }: ChoiceProps): VNode {
  const { id, path, definition } = conflict
  const owners = { topic: 'this topic', base }
  return (
    <fieldset class="merge-conflict">
      <legend class="merge-name">{definition ?? path}</legend>
      {(['topic', 'base'] as const).map((side) => {
        const { change, hunks, omitted } = conflict[side]
        return (
          <div key={side}>
            <label class="checkbox">
              <input type="radio" name={id} required onChange={() => onChoose(side)} />
              <span class="merge-name">
                {change === 'removed' ? 'Remove it, as in' : 'Keep the version of'} {owners[side]}
                {omitted && <small class="hint">{omitted}</small>}
              </span>
            </label>
            {hunks && change !== 'removed' && (
              <LazyDiff
                path={definition ?? path}
                hunks={hunks}
                definition={definition !== undefined}
              />
            )}
          </div>
        )
      })}
    </fieldset>
  )
}
