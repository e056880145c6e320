import type { VNode } from 'preact'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Task } from '../../ui/task.ts'

const useMove = perTopic(() => new Task<unknown>())

export function WorktreeRow({ inRepository }: { inRepository: boolean }): VNode | null {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const move = useMove()
  const { busy, error } = move.state.value
  const { worktree, turn } = topic.head.value.card ?? {}
  if (!worktree && !inRepository) return null
  const control = worktree ? 'removeWorktree' : 'addWorktree'
  return (
    <section class="review-worktree" aria-label="Worktree">
      <p class="hint">
        {worktree
          ? `In a worktree, on ${worktree.branch}. Removing it keeps the branch.`
          : 'A worktree gives this topic its own branch and files, from the last commit.'}{' '}
        The agent then starts a new conversation.
      </p>
      <ControlButton
        blocker={runnerBlocker ?? (turn && 'Wait for the turn to end.')}
        busy={busy}
        onClick={() => move.run(() => topic.control(control, {}))}
      >
        {worktree ? 'Remove worktree' : 'Add worktree'}
      </ControlButton>
      <Failure error={error} />
    </section>
  )
}
