import './git.css'
import type { VNode } from 'preact'
import type { GitSummary } from '../../../shared/features/git/state.ts'
import { describeCounts } from '../../../shared/features/git/summary.ts'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { navigate, paths } from '../../state/router.ts'
import { Icon } from '../../ui/icon.tsx'

export function BranchLine({ git }: { git: GitSummary }): VNode {
  const { id } = useOpenTopic().topic
  // Asking makes the runner look again, and correct the card if git was used in a terminal.
  useQuery('gitStatus', { topic: id })
  return (
    <button type="button" class="git-line meta" onClick={() => navigate(paths.panel(id, 'review'))}>
      <Icon name="fork" size={14} />
      <span class="truncate">{git.branch ?? 'No branch'}</span>
      <span class="git-counts">{describeCounts(git).join(' · ')}</span>
    </button>
  )
}
