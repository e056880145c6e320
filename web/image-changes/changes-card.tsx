import './changes.css'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { ItemOf } from '../../shared/transcript/items.ts'
import { useImage } from '../image/image-state.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { count } from '../ui/count.ts'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon } from '../ui/icon.tsx'
import { WithCommands } from '../ui/notice.tsx'
import { Task } from '../ui/task.ts'
import { DefinitionDiffs } from './definition-diffs.tsx'

/** The definitions that a turn changed. */
export function ChangesCard({ changes }: { changes: ItemOf<'changes'> }): VNode {
  const { content, undone, item } = changes
  const title = `Changed ${count(content.filter(({ type }) => type === 'diff').length, 'definition')}`
  const summary = (
    <>
      <Icon name="edit" size={16} />
      <span class="tool-title truncate">{title}</span>
      {undone && <span class="status-label">Undone</span>}
    </>
  )
  return (
    <Disclosure class="card tool" summary={summary} openByDefault={!undone}>
      <DefinitionDiffs content={content} />
      {!undone && <Undo item={item} />}
    </Disclosure>
  )
}

function Undo({ item }: { item: number }): VNode {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const undo = useMemo(() => new Task<unknown>(), [])
  const { busy, error } = undo.state.value
  return (
    <div class="changes-footer">
      <p data-tone={error ? 'danger' : 'muted'} role={error ? 'alert' : undefined}>
        <WithCommands text={error ?? runnerBlocker ?? ''} />
      </p>
      <Button
        variant="quiet"
        icon="undo"
        disabled={busy || runnerBlocker !== undefined}
        onClick={() => undo.run(() => topic.control('undoChanges', { item }))}
      >
        {busy ? 'Undoing…' : 'Undo'}
      </Button>
    </div>
  )
}
