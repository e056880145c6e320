import * as z from 'zod/mini'
import type { ApprovalOption } from '../../../shared/protocol/entries.ts'
import type { Difference } from '../../../shared/protocol/sync.ts'
import type { Output } from '../../agents/types.ts'
import { timeoutOption } from '../../topics/approvals.ts'
import { postNotice } from '../../topics/notices.ts'
import { namesOf } from './describe.ts'
import type { Side } from './snapshot.ts'
import { boundSync, type TopicSync, tellAgentOfExport } from './topic-sync.ts'

export const EXPORT_SOURCE = 'export'
const ALWAYS = 'sync.alwaysExport'

const NOT_NOW: ApprovalOption = { id: 'reject_once', label: 'Not now', kind: 'reject_once' }
const EXPORT_OPTIONS: ApprovalOption[] = [
  { id: 'allow_once', label: 'Export', kind: 'allow_once' },
  { id: 'allow_always', label: 'Always export', kind: 'allow_always' },
  NOT_NOW,
]
const RESTORE: ApprovalOption = { id: 'allow_once', label: 'Restore', kind: 'allow_once' }

export async function offerExport(parts: TopicSync, edits: Difference[]): Promise<void> {
  const { topic } = parts
  if (!topic.recorder.local(ALWAYS, z.boolean()) && !(await mayExport(parts, edits))) return
  const applied = await keep(parts, 'image', edits)
  if (applied.length === 0) return
  postNotice(topic.recorder, 'info', `Exported ${namesOf(applied)}.`)
  tellAgentOfExport(topic, applied)
}

async function mayExport(parts: TopicSync, edits: Difference[]): Promise<boolean> {
  const { topic } = parts
  const settings = await topic.settings()
  const fallback = timeoutOption(EXPORT_OPTIONS, settings.exportApprovalTimeoutOption)
  const packages = [...new Set(edits.map((each) => each.package))].map((name) => ({ name }))
  postNotice(topic.recorder, 'info', `Changed in the image: ${namesOf(edits)}.`)
  const { option, reason } = await topic.approvals.ask({
    source: EXPORT_SOURCE,
    title: `Export the changes in ${namesOf(packages)} to the files?`,
    options: EXPORT_OPTIONS,
    output: diffsOf(edits),
    timeout: { seconds: settings.exportApprovalWaitTimeoutSeconds, option: fallback },
  })
  if (option?.kind === 'allow_always' && reason === 'answered')
    topic.recorder.setLocal(ALWAYS, true)
  if (option?.kind.startsWith('allow')) return true
  if (option)
    postNotice(
      topic.recorder,
      'info',
      'Not exported. The changes stay in the image until you sync.',
    )
  return false
}

export async function offerRestore(parts: TopicSync, lost: Difference[]): Promise<void> {
  postNotice(
    parts.topic.recorder,
    'warning',
    `The image has lost ${namesOf(lost)}. The files are as they were.`,
  )
  const { option } = await parts.topic.approvals.ask({
    source: EXPORT_SOURCE,
    title: 'Restore what the image has lost from the files?',
    options: [RESTORE, NOT_NOW],
    output: diffsOf(lost),
  })
  if (option?.id !== RESTORE.id) return
  const applied = await keep(parts, 'files', lost)
  if (applied.length > 0) postNotice(parts.topic.recorder, 'info', `Restored ${namesOf(applied)}.`)
}

/** Only the versions that were shown move. One edited since then gets a question of its own. */
async function keep(parts: TopicSync, side: Side, shown: Difference[]): Promise<Difference[]> {
  const sync = await boundSync(parts)
  const packages = [...new Set(shown.map((each) => each.package))]
  const { applied } = await sync.decide(
    packages,
    Object.fromEntries(shown.map(({ id }) => [id, side])),
  )
  return applied
}

function diffsOf(differences: Difference[]): Output[] {
  return differences.map(({ name, diff }) => ({ type: 'diff', path: name, text: diff }))
}
