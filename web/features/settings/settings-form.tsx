import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import {
  changeSettings,
  listSettings,
  type SettingsScope,
} from '../../../shared/features/settings/client.ts'
import type { SettingChanges, SettingView } from '../../../shared/features/settings/schema.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useClient } from '../../state/session.ts'
import { Activity } from '../../ui/activity.tsx'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { useSubmit } from '../../ui/use-submit.ts'
import { SettingField } from './setting-field.tsx'

interface Props extends SettingsScope {
  onSaved(): void
}

/** Sends only what was edited, so that it cannot undo what another device changed meanwhile. */
export function SettingsForm({ runner, topic, onSaved }: Props): VNode {
  const client = useClient()
  const blocker = useRunnerBlocker(runner)
  const isOnline = blocker === undefined
  const views = useSignal<SettingView[] | undefined>(undefined)
  const failure = useSignal('')
  const edits = useSignal<SettingChanges>({})
  const { busy, error, onSubmit } = useSubmit(async (_, closed) => {
    await changeSettings(client, { runner, topic }, edits.value, closed)
    onSaved()
  })
  useEffect(() => {
    if (!isOnline) return
    failure.value = ''
    listSettings(client, { runner, topic }).then(
      (listed) => (views.value = listed),
      (cause) => (failure.value = messageOf(cause)),
    )
  }, [client, runner, topic, isOnline])

  const problem = blocker ?? (withLabel(error, views.value) || failure.value)
  const notice = problem && (
    <Notice tone={isOnline ? 'danger' : 'warning'} role="alert">
      {problem}
    </Notice>
  )
  if (!views.value) return notice || <Activity label="Loading…" />
  const fixed = views.value.filter(({ editable }) => !editable).map(({ key }) => `\`${key}\``)
  const hasEdits = Object.keys(edits.value).length > 0
  return (
    <form class="stack" onSubmit={onSubmit}>
      <p class="hint">
        {topic
          ? 'For this topic alone. What you leave follows the global settings.'
          : 'For every topic that has no value of its own.'}
      </p>
      {views.value
        .filter(({ editable }) => editable)
        .map((view) => (
          <SettingField
            key={view.key}
            view={view}
            level={topic ? 'topic' : 'global'}
            edit={edits.value[view.key]}
            onEdit={(value) => (edits.value = { ...edits.value, [view.key]: value })}
          />
        ))}
      {!topic && fixed.length > 0 && (
        <Notice tone="muted">{`Only on the runner's machine, with \`pharo-relay settings\`: ${fixed.join(', ')}.`}</Notice>
      )}
      <div class="dialog-footer">
        {notice}
        <Button type="submit" variant="primary" disabled={busy || !hasEdits || !isOnline}>
          {busy ? 'Saving…' : 'Save'}
        </Button>
      </div>
    </form>
  )
}

/** The runner's errors name a setting by its key, which this form does not show. */
function withLabel(error: string, views: readonly SettingView[] = []): string {
  return error.replace(/^"(\w+)"/, (quoted, name) => {
    const view = views.find(({ key }) => key === name)
    return view ? `"${view.label}"` : quoted
  })
}
