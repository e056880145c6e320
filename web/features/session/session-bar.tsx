import './session.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { Picker } from '../../../shared/protocol/session.ts'
import { percentUsed } from '../../../shared/protocol/usage.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Icon } from '../../ui/icon.tsx'
import { lazy } from '../../ui/lazy.tsx'

const SessionDialog = lazy<{ onClose(): void }>(
  async () => (await import('./session-dialog.tsx')).SessionDialog,
  () => null,
)

/** The agent's model, mode and context at a glance. It opens the pickers. */
export function SessionBar(): VNode {
  const { offer, usage = {} } = useOpenTopic().topic.head.value
  const open = useSignal(false)
  const chosen = [offer?.model, offer?.mode].flatMap((picker) => nameOfCurrent(picker) ?? [])
  const percent = percentUsed(usage)
  return (
    <>
      <button
        type="button"
        class="session-bar"
        aria-haspopup="dialog"
        title="Model, mode and usage"
        onClick={() => (open.value = true)}
      >
        <Icon name="spark" size={14} />
        <span class="truncate">{chosen.join(' · ') || 'Model and mode'}</span>
        {percent !== undefined && <span class="session-context">{percent}% of context</span>}
      </button>
      {open.value && <SessionDialog onClose={() => (open.value = false)} />}
    </>
  )
}

function nameOfCurrent(picker: Picker | undefined): string | undefined {
  return picker?.choices.find(({ id }) => id === picker.current)?.name ?? picker?.current
}
