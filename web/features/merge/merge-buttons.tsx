import './merge.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { ControlButton } from '../../ui/control-button.tsx'
import { type Direction, MergeDialog } from './merge-dialog.tsx'

interface Props {
  /** Unknown for a worktree of 0.1.0, or one made from a detached HEAD. */
  base: string | undefined
  blocker: string | undefined
  onMerged(): void
}

export function MergeButtons({ base = 'the main checkout', blocker, onMerged }: Props): VNode {
  const shown = useSignal<Direction | undefined>(undefined)
  const titles = { updateFromBase: `Update from ${base}`, mergeIntoBase: `Merge into ${base}` }
  return (
    <div class="merge-buttons">
      {(['updateFromBase', 'mergeIntoBase'] as const).map((direction) => (
        <ControlButton key={direction} blocker={blocker} onClick={() => (shown.value = direction)}>
          {titles[direction]}
        </ControlButton>
      ))}
      {shown.value && (
        <MergeDialog
          direction={shown.value}
          title={titles[shown.value]}
          base={base}
          blocker={blocker}
          onMerged={onMerged}
          onClose={() => (shown.value = undefined)}
        />
      )}
    </div>
  )
}
