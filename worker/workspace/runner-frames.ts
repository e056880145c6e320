import type { FromRunner } from '../../shared/protocol/workspace-frames.ts'
import type { WorkspaceParts } from './parts.ts'
import { tell, type WorkspacePeer } from './presence.ts'

/** Acts on a frame from a runner. */
export function serveRunner(
  workspace: WorkspaceParts,
  peer: WorkspacePeer,
  frame: FromRunner,
): void | Promise<void> {
  const { peers, directory, presence, notifier, alarm } = workspace
  const { device } = peer.info
  switch (frame.type) {
    case 'hello': {
      if (!presence.admit(peer, frame.instance)) return
      directory.putRunner(device, frame.card)
      presence.announce(device)
      const own = directory.topics().filter((topic) => topic.runner === device)
      const waiting = own.filter((topic) => topic.waiting).map(({ id }) => id)
      tell(peer, { type: 'welcome', waiting, deleted: directory.buried(device) })
      notifier.lostRunners.review()
      return alarm.attend(own)
    }
    case 'card':
      directory.putRunner(device, frame.card)
      return presence.announce(device)
    case 'result': {
      const asker = peers.present('viewer').find(({ info }) => info.id === frame.to)
      return asker && tell(asker, { type: 'result', id: frame.id, body: frame.body })
    }
  }
}
