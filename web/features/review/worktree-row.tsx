import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { MergeButtons } from '../merge/index.ts'

const useMove = perTopic(() => new AsyncAction<unknown>())

const FIELDS = [
  { key: 'base', label: 'Base branch', placeholder: 'What is checked out' },
  { key: 'branch', label: 'New branch', placeholder: 'Named for the topic' },
] as const

interface Props {
  inRepository: boolean
  onMerged(): void
}

export function WorktreeRow({ inRepository, onMerged }: Props): VNode | null {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const move = useMove()
  const names = useSignal<{ base?: string; branch?: string }>({})
  const { busy, error } = move.state.value
  const { worktree, turn } = topic.head.value.card ?? {}
  if (!worktree && !inRepository) return null
  const blocker = runnerBlocker ?? (turn && 'Wait for the turn to end.')
  const addOrRemove = (): Promise<unknown> =>
    worktree ? topic.control('removeWorktree', {}) : topic.control('addWorktree', names.value)
  return (
    <section class="review-worktree" aria-label="Worktree">
      {worktree && <MergeButtons base={worktree.base} blocker={blocker} onMerged={onMerged} />}
      <p class="hint">
        {worktree
          ? `In a worktree, on ${worktree.branch}. Removing it keeps the branch.`
          : 'A worktree gives this topic its own branch and files, from the last commit.'}{' '}
        The agent then starts a new conversation.
      </p>
      {!worktree &&
        FIELDS.map(({ key, label, placeholder }) => (
          <Field key={key} label={label}>
            {(control) => (
              <input
                {...control}
                {...VERBATIM}
                placeholder={placeholder}
                defaultValue={names.peek()[key]}
                onInput={({ currentTarget }) => {
                  names.value = { ...names.value, [key]: currentTarget.value.trim() || undefined }
                }}
              />
            )}
          </Field>
        ))}
      <ControlButton blocker={blocker} busy={busy} onClick={() => move.run(addOrRemove)}>
        {worktree ? 'Remove worktree' : 'Add worktree'}
      </ControlButton>
      <Failure error={error} />
    </section>
  )
}
