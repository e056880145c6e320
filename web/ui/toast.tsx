import './toast.css'
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { messageOf } from '../../shared/protocol/problem.ts'
import { WithCommands } from './notice.tsx'

const SHOWN_MS = 6000
const message = signal('')
let timer: number | undefined

export function toast(text: string): void {
  message.value = text
  clearTimeout(timer)
  timer = setTimeout(() => (message.value = ''), SHOWN_MS)
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<boolean> {
  try {
    await action()
    return true
  } catch (error) {
    toast(messageOf(error))
    return false
  }
}

export function Toasts(): VNode {
  return (
    <div class="toasts" role="status">
      {message.value && (
        <p class="toast">
          <WithCommands text={message.value} />
        </p>
      )}
    </div>
  )
}
