import { useSignal } from '@preact/signals'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import { messageOf } from '../../shared/protocol/problem.ts'
import { toast } from './toast.tsx'

/** Reads a field of the submitted form, trimmed. */
export type ReadField = (name: string) => string

/** `closed` aborts when the form is unmounted. A command that still waits must then be withdrawn. */
export type FormAction = (field: ReadField, closed: AbortSignal) => unknown

interface Submission {
  readonly busy: boolean
  readonly error: string
  onSubmit(event: Event): Promise<void>
}

/** The form's fields as they are now. */
export function fieldsOf(form: HTMLFormElement): ReadField {
  const data = new FormData(form)
  return (name) => String(data.get(name) ?? '').trim()
}

/** Aborts when the component leaves the screen. */
export function useClosed(): AbortSignal {
  const closing = useMemo(() => new AbortController(), [])
  const reason = 'Closed before it was confirmed. It is cancelled, unless it had already begun.'
  useLayoutEffect(() => () => closing.abort(new Error(reason)), [closing])
  return closing.signal
}

/** Runs a form's action once at a time, and keeps why it failed. */
export function useSubmit(action: FormAction): Submission {
  const busy = useSignal(false)
  const error = useSignal('')
  const closed = useClosed()
  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault()
    if (busy.value) return
    const field = fieldsOf(event.currentTarget as HTMLFormElement)
    busy.value = true
    error.value = ''
    try {
      await action(field, closed)
    } catch (cause) {
      if (closed.aborted) toast(messageOf(cause))
      else error.value = messageOf(cause)
    } finally {
      busy.value = false
    }
  }
  return { busy: busy.value, error: error.value, onSubmit }
}
