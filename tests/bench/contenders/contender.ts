import { fileURLToPath } from 'node:url'

export const AGENT = fileURLToPath(new URL('../agent.mjs', import.meta.url))

/** A way from an agent to its viewers. Every viewer lives in the measuring process. */
export interface Contender {
  /** A conversation with an agent process of its own. */
  open(): Promise<Conversation>
  stop(): Promise<void>
}

export interface Conversation {
  /** Another device, with its own connection. */
  view(): Promise<Viewer>
}

export interface Viewer {
  /** Told of each thing as soon as the viewer could draw it. */
  listener?: Listener
  prompt(text: string): void
}

interface Listener {
  text(added: string): void
  /** `description` contains the title that the agent gave. */
  request(description: string, allow: () => void): void
  toolFinished(): void
  turnEnded(): void
}
