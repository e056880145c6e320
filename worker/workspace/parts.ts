import type { Notifier } from '../features/index.ts'
import type { Peers } from '../sockets/peers.ts'
import type { Alarm } from './alarm.ts'
import type { Directory } from './directory.ts'
import type { Presence, WorkspaceNotes } from './presence.ts'

/** What frames act on in the Workspace object. */
export interface WorkspaceParts {
  readonly peers: Peers<WorkspaceNotes>
  readonly directory: Directory
  readonly presence: Presence
  readonly notifier: Notifier
  readonly alarm: Alarm
  deleteTopic(id: string): Promise<void>
}
