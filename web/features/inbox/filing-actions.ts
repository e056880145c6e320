import { controlNow } from '../../../shared/client/control-now.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { ControlParams } from '../../../shared/protocol/controls.ts'
import type { PaletteAction } from '../../palette/actions.ts'
import { toast } from '../../ui/toast.tsx'

/** The pin and archive items of a topic's menu. */
export function filingActions(client: RelayClient, id: string): PaletteAction[] {
  const info = client.allTopics.value.find((topic) => topic.id === id)
  if (!info) return []
  const { pinned, archived } = info

  const action = <Name extends 'pin' | 'archive'>(
    label: string,
    name: Name,
    params: ControlParams<Name>,
    done: string,
  ): PaletteAction => ({
    label,
    async run() {
      const topic = client.openTopic(info)
      await controlNow(client, topic, name, params).finally(() => client.closeTopic(topic))
      toast(done)
    },
  })

  return [
    pinned
      ? action('Unpin', 'pin', { pinned: false }, 'Unpinned.')
      : action('Pin', 'pin', { pinned: true }, 'Pinned.'),
    archived
      ? action('Unarchive', 'archive', { archived: false }, 'Back in the list.')
      : action('Archive', 'archive', { archived: true }, 'Archived. A prompt brings it back.'),
  ]
}
