import type { VNode } from 'preact'
import { useClient } from '../app/session.ts'
import { MenuItem } from '../ui/menu.tsx'
import { attempt, toast } from '../ui/toast.tsx'
import { isOn, pushState, setMuted } from './push-state.ts'

/** For a topic's menu. A device that gets no notifications has nothing to mute. */
export function MuteItem({ topic }: { topic: string }): VNode | null {
  const client = useClient()
  if (!isOn.value) return null
  const muted = pushState.value?.choices.muted.includes(topic)
  async function toggle(): Promise<void> {
    await setMuted(client, topic, !muted)
    toast(`This topic is ${muted ? 'no longer ' : ''}muted on this device.`)
  }
  return <MenuItem onSelect={() => attempt(toggle)}>{muted ? 'Unmute' : 'Mute'}</MenuItem>
}
