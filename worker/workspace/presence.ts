import { HEARTBEAT_MS } from '../../shared/protocol/socket.ts'
import type { RunnerPresence, ToMember, ToRunner } from '../../shared/protocol/workspace-frames.ts'
import type { Peer } from '../sockets/peer.ts'
import type { Peers } from '../sockets/peers.ts'
import type { Directory } from './directory.ts'

export interface WorkspaceNotes {
  /** Which process a runner's socket comes from. */
  instance: string
  /** The topic that a person is looking at. */
  looking: string
  lookedAt: number
}

export type WorkspacePeer = Peer<WorkspaceNotes>

export const SILENCE_MS = HEARTBEAT_MS * 2.5

export function sendFrame(peer: WorkspacePeer, frame: ToMember | ToRunner): void {
  peer.send(JSON.stringify(frame))
}

/** Which runners are connected. This is read from the sockets, so it costs no writes. */
export class WorkspacePresence {
  readonly #peers: Peers<WorkspaceNotes>
  readonly #directory: Directory

  constructor(peers: Peers<WorkspaceNotes>, directory: Directory) {
    this.#peers = peers
    this.#directory = directory
  }

  runner(id: string): WorkspacePeer | undefined {
    return this.#peers.present('runner').find((peer) => peer.info.device === id)
  }

  /** When a socket that is looking at `topic` was last heard from. A silent one is not looking. */
  lastSeen(topic: string): number | undefined {
    const viewers = this.#peers.present('viewer').filter(({ info }) => info.notes.looking === topic)
    const heard = Math.max(
      ...viewers.map((peer) =>
        Math.max(this.#peers.lastHeard(peer), peer.info.notes.lookedAt ?? 0),
      ),
    )
    return Date.now() - heard < SILENCE_MS ? heard : undefined
  }

  list(): RunnerPresence[] {
    return this.#directory
      .runners()
      .map((runner) => ({ ...runner, online: this.runner(runner.id) !== undefined }))
  }

  /** Keeps the newer of a runner's sockets: a dead process's hello can come after its successor's. */
  admit(peer: WorkspacePeer, instance: string): boolean {
    const other = this.runner(peer.info.device)
    const loser = other && other.info.connectedAt > peer.info.connectedAt ? peer : other
    loser?.close(other?.info.notes.instance === instance ? 'stale' : 'superseded')
    if (loser === peer) return false
    peer.note({ instance })
    peer.greet()
    return true
  }

  announce(id: string): void {
    const runner = this.list().find((each) => each.id === id)
    if (runner) this.#peers.broadcast('viewer', { type: 'runner', runner } satisfies ToMember)
  }

  /** Closes the sockets of runners that have stopped pinging: asleep, or cut off. */
  dropSilent(): void {
    for (const peer of this.#peers.present('runner')) {
      if (Date.now() - this.#peers.lastHeard(peer) < SILENCE_MS) continue
      peer.close('stale')
      this.announce(peer.info.device)
    }
  }
}
