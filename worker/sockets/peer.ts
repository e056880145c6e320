import { LIMITS } from '../../shared/protocol/limits.ts'
import { CLOSE, type CloseReason, type Role } from '../../shared/protocol/socket.ts'

/** Who is at the far end of a socket, as the Worker established it. */
export interface Caller {
  readonly device: string
  readonly role: Role
  /** The id of the topic that the socket is for, if it is for one. */
  readonly topic?: string
}

interface Attachment<Notes> extends Caller {
  readonly id: string
  readonly connectedAt: number
  greeted: boolean
  /** Characters sent and not yet acknowledged. */
  owed: number
  notes: Partial<Notes>
}

/** One socket, with the state that must outlive the object's hibernation. */
export class Peer<Notes> {
  readonly socket: WebSocket
  readonly #attachment: Attachment<Notes>
  #savedOwed: number
  /** Not in the attachment: an object hibernates only when its sockets are quiet. */
  #burst = { since: 0, frames: 0 }

  constructor(socket: WebSocket) {
    this.socket = socket
    this.#attachment = socket.deserializeAttachment()
    this.#savedOwed = this.#attachment.owed
  }

  static attach(socket: WebSocket, caller: Caller): void {
    const fresh = { id: crypto.randomUUID(), connectedAt: Date.now(), greeted: false, owed: 0 }
    socket.serializeAttachment({ ...caller, ...fresh, notes: {} } satisfies Attachment<object>)
  }

  get info(): Readonly<Attachment<Notes>> {
    return this.#attachment
  }

  /** Whether it has said hello and is still here. */
  get isPresent(): boolean {
    return this.#attachment.greeted && this.socket.readyState === WebSocket.OPEN
  }

  greet(): void {
    this.#attachment.greeted = true
    this.#save()
  }

  note(notes: Partial<Notes>): void {
    Object.assign(this.#attachment.notes, notes)
    this.#save()
  }

  /** The runtime queues without bound for a reader that has stopped, so we count and drop it. */
  send(text: string): void {
    if (this.socket.readyState !== WebSocket.OPEN) return
    if (this.#attachment.owed > LIMITS.unreadChars) {
      this.close('tooSlow')
      return
    }
    this.socket.send(text)
    this.#owe(text.length)
  }

  /** Counts a frame from this socket, and says whether it exceeds the rate limit. */
  floods(): boolean {
    const now = Date.now()
    if (now - this.#burst.since >= LIMITS.burstMs) this.#burst = { since: now, frames: 0 }
    // A runner is paced by the relay's replies, and may have days of batches to catch up on.
    return this.#attachment.role === 'viewer' && ++this.#burst.frames > LIMITS.burstFrames
  }

  acknowledge(chars: number): void {
    this.#owe(-chars)
  }

  close(reason: CloseReason): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.close(CLOSE[reason], reason)
  }

  #owe(chars: number): void {
    this.#attachment.owed = Math.max(0, this.#attachment.owed + chars)
    if (Math.abs(this.#attachment.owed - this.#savedOwed) >= LIMITS.ackChars) this.#save()
  }

  #save(): void {
    this.#savedOwed = this.#attachment.owed
    this.socket.serializeAttachment(this.#attachment)
  }
}
