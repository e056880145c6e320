import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { PaletteAction } from '../../palette/actions.ts'
import { toast } from '../../ui/toast.tsx'
import { isOn, pushState, setMuted } from './push-state.ts'

/** The mute item of a topic's menu. A device without notifications does not get it. */
export function muteActions(client: RelayClient, topic: string): PaletteAction[] {
  if (!isOn.value) return []
  const muted = pushState.value?.choices.muted.includes(topic)
  async function toggle(): Promise<void> {
    await setMuted(client, topic, !muted)
    toast(`This topic is ${muted ? 'no longer ' : ''}muted on this device.`)
  }
  return [{ label: muted ? 'Unmute' : 'Mute', run: toggle }]
}
