import './changes.css'
import type { VNode } from 'preact'
import { describeChanges, remarksOn } from '../../../shared/features/undo/describe.ts'
import type { ItemOf } from '../../../shared/transcript/items.ts'
import { DefinitionDiffs } from '../../tools/definition-diffs.tsx'
import { count } from '../../ui/count.ts'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Icon } from '../../ui/icon.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ChangeChecks } from '../analysis/index.ts'
import { NotLoadedNotice } from './not-loaded.tsx'
import { UndoFooter } from './undo-footer.tsx'

/** The definitions and files that a turn changed. */
export function ChangesCard({ changes }: { changes: ItemOf<'changes'> }): VNode {
  const { content, files: fileDiffs = [], undone, filesOnly, cannotUndo } = changes
  if (cannotUndo !== undefined) return <Notice tone="warning">{describeChanges(changes)}</Notice>
  const diffs = content.filter((part) => part.type === 'diff')
  const { definitions, files } = changes.counts ?? { definitions: diffs.length, files: 0 }
  const amounts = [definitions && count(definitions, 'definition'), files && count(files, 'file')]
  const amount = amounts.filter(Boolean).join(' and ')
  const unlisted = definitions + files - diffs.length - fileDiffs.length
  const remarks = [
    ...(unlisted > 0 ? [`${unlisted} more are not shown.`] : []),
    ...remarksOn(changes),
  ]
  const summary = (
    <>
      <Icon name="edit" size={16} />
      <span class="tool-title truncate">{amount ? `Changed ${amount}` : 'Changes unknown'}</span>
      {undone && <span class="status-label">{filesOnly ? 'Undone in the files' : 'Undone'}</span>}
    </>
  )
  return (
    <Disclosure class="card tool" summary={summary} openByDefault={!undone || remarks.length > 0}>
      <DefinitionDiffs content={[...diffs, ...fileDiffs]} definitions={diffs.length} />
      {remarks.length > 0 && <p class="changes-remark">{remarks.join(' ')}</p>}
      {!undone && definitions > 0 && <NotLoadedNotice names={diffs.map(({ path }) => path)} />}
      {!undone && definitions > 0 && <ChangeChecks item={changes.item} />}
      <UndoFooter key={undone} item={changes.item} undone={undone} />
    </Disclosure>
  )
}
