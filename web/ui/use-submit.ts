import { useSignal } from '@preact/signals'
import { messageOf } from '../../shared/protocol/problem.ts'

/** Reads a field of the submitted form, trimmed. */
export type ReadField = (name: string) => string

interface Submission {
  readonly busy: boolean
  readonly error: string
  onSubmit(event: Event): Promise<void>
}

/** Runs a form's action once at a time, and keeps why it failed. */
export function useSubmit(action: (field: ReadField) => unknown): Submission {
  const busy = useSignal(false)
  const error = useSignal('')
  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault()
    if (busy.value) return
    const data = new FormData(event.currentTarget as HTMLFormElement)
    busy.value = true
    error.value = ''
    try {
      await action((name) => String(data.get(name) ?? '').trim())
    } catch (cause) {
      error.value = messageOf(cause)
    } finally {
      busy.value = false
    }
  }
  return { busy: busy.value, error: error.value, onSubmit }
}
