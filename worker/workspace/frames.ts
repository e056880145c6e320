import { Problem } from '../../shared/protocol/problem.ts'
import type {
  FromMember,
  FromRunner,
  SizedSummary,
  TopicSummary,
} from '../../shared/protocol/workspace-frames.ts'
import type { Notifier, RunnerReads } from '../features/index.ts'
import type { Peers } from '../sockets/peers.ts'
import { rethrowUnlessQuota, tryWrite } from '../support/failures.ts'
import type { Alarm } from './alarm.ts'
import type { Directory } from './directory.ts'
import {
  sendFrame,
  type WorkspaceNotes,
  type WorkspacePeer,
  type WorkspacePresence,
} from './presence.ts'

/** What frames act on in the Workspace object. */
export interface WorkspaceParts {
  readonly peers: Peers<WorkspaceNotes>
  readonly directory: Directory
  readonly presence: WorkspacePresence
  readonly notifier: Notifier
  readonly alarm: Alarm
  readonly runnerReads: RunnerReads
  deleteTopic(id: string): Promise<void>
}

export const forMembers = ({
  alerts: _alerts,
  size: _size,
  ...summary
}: SizedSummary): TopicSummary => summary

/** Acts on a frame from a device, and returns the reply. */
export function serveMember(
  workspace: WorkspaceParts,
  peer: WorkspacePeer,
  frame: FromMember,
): unknown {
  const { directory, presence, notifier, alarm } = workspace
  presence.dropSilent()
  switch (frame.type) {
    case 'hello': {
      peer.greet()
      const topics = directory.topics().map(forMembers)
      return sendFrame(peer, { type: 'welcome', topics, runners: presence.list() })
    }
    case 'query': {
      const runner = presence.runner(frame.runner)
      if (!runner) {
        throw new Problem('offline', 'The runner is offline. Start it with `pharo-relay up`.')
      }
      return sendFrame(runner, {
        type: 'query',
        id: frame.id,
        from: peer.info.id,
        body: frame.body,
      })
    }
    case 'typing': {
      const runner = presence.runner(frame.runner)
      return runner && sendFrame(runner, { type: 'typing', body: frame.body })
    }
    case 'looking': {
      const { looking } = peer.info.notes
      peer.note({ looking: frame.topic, lookedAt: Date.now() })
      if (looking) tryWrite(() => notifier.alerts.left(looking, true))
      return alarm.schedule()
    }
    case 'pushState':
      return notifier.state(peer.info.device)
    case 'deleteTopic':
      return workspace.deleteTopic(frame.id)
  }
}

/** Acts on a frame from a runner. */
export function serveWorkspaceRunner(
  workspace: WorkspaceParts,
  peer: WorkspacePeer,
  frame: FromRunner,
): void | Promise<void> {
  const { peers, directory, presence, notifier, alarm } = workspace
  const { device } = peer.info
  switch (frame.type) {
    case 'hello': {
      if (!presence.admit(peer, frame.instance)) return
      saveCard(workspace, peer, frame.card)
      presence.announce(device)
      const own = directory.topics().filter((topic) => topic.runner === device)
      const waiting = own.filter((topic) => topic.waiting).map(({ id }) => id)
      sendFrame(peer, { type: 'welcome', waiting, deleted: directory.deletedTopics(device) })
      tryWrite(() => notifier.lostRunners.review())
      return alarm.schedule(own)
    }
    case 'card':
      saveCard(workspace, peer, frame.card)
      return presence.announce(device)
    case 'offloaded':
      return workspace.runnerReads.answered(frame.id, frame.result)
    case 'result': {
      const asker = peers.present('viewer').find(({ info }) => info.id === frame.to)
      return asker && sendFrame(asker, { type: 'result', id: frame.id, body: frame.body })
    }
  }
}

/** A runner that has an earlier card stays online at a full relay, which only it can offload. */
function saveCard({ directory }: WorkspaceParts, peer: WorkspacePeer, card: string): void {
  const { device } = peer.info
  try {
    directory.putRunner(device, card)
  } catch (error) {
    if (!directory.runners().some(({ id }) => id === device)) throw error
    rethrowUnlessQuota(error)
    sendFrame(peer, { type: 'cardRefused' })
  }
}
