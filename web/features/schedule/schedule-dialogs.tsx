import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { namedIn } from '../../../shared/attachments/tokens.ts'
import { newId } from '../../../shared/crypto/secrets.ts'
import { edited } from '../../../shared/features/schedule/client.ts'
import type { ScheduledPrompt } from '../../../shared/features/schedule/state.ts'
import { localValue, parseFutureTime } from '../../../shared/features/schedule/time.ts'
import { DraftFiles } from '../../attachments/draft-files.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'

const HOUR_MS = 3_600_000

/** Starts with the composer's draft and its files, and clears that once the runner has the prompt. */
export function SendLaterDialog({ onClose }: { onClose(): void }): VNode {
  const { topic, draft } = useOpenTopic()
  const control = useControl()
  const initial = useMemo(() => ({ text: draft.text.peek(), at: Date.now() + HOUR_MS }), [draft])
  async function save(text: string, at: number): Promise<void> {
    const attachments = namedIn(text, new DraftFiles(topic, draft).ready())
    await control('schedulePrompt', { id: newId(), text, at, attachments })
    draft.set('')
  }
  return <PromptDialog title="Send later" initial={initial} save={save} onClose={onClose} />
}

export function EditScheduledDialog({
  prompt,
  onClose,
}: {
  prompt: ScheduledPrompt
  onClose(): void
}): VNode {
  const control = useControl()
  return (
    <PromptDialog
      title="Edit the scheduled prompt"
      initial={prompt}
      save={(text, at) => control('editScheduled', edited(prompt, text, at))}
      onClose={onClose}
    />
  )
}

interface Props {
  title: string
  initial: Pick<ScheduledPrompt, 'text' | 'at'>
  save(text: string, at: number): Promise<unknown>
  onClose(): void
}

function PromptDialog({ title, initial, save, onClose }: Props): VNode {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  return (
    <FormDialog
      title={title}
      verb="Schedule"
      blocker={useRunnerBlocker(useOpenTopic().topic.runner)}
      action={(field) => save(field('text'), parseFutureTime(field('at'), Date.now()))}
      onClose={onClose}
    >
      <Field label="Prompt">
        {(control) => (
          <textarea
            {...control}
            name="text"
            rows={4}
            required
            autofocus
            defaultValue={initial.text}
          />
        )}
      </Field>
      <Field label="Time" hint={`In this device's time zone, ${timeZone}.`}>
        {(control) => (
          <input
            {...control}
            type="datetime-local"
            name="at"
            required
            defaultValue={localValue(initial.at)}
          />
        )}
      </Field>
    </FormDialog>
  )
}
