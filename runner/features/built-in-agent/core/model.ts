// The interface between the loop and a provider.

export interface ModelCall {
  readonly id: string
  readonly name: string
  /** JSON as the model wrote it, which may be malformed. */
  readonly arguments: string
}

export interface Reply {
  readonly text: string
  readonly calls: readonly ModelCall[]
  /** JSON that only its provider understands and wants back, such as signed reasoning. */
  readonly native?: { readonly provider: string; readonly data: unknown }
}

export interface Picture {
  readonly mimeType: string
  readonly base64: string
}

export interface AssistantMessage extends Reply {
  readonly role: 'assistant'
  /** Set if the earlier messages have changed since the model wrote this one. */
  readonly hasNewPrefix?: boolean
}

export type Message =
  | { readonly role: 'user'; readonly text: string; readonly pictures?: readonly Picture[] }
  | AssistantMessage
  | {
      readonly role: 'tool'
      readonly call: string
      readonly output: string
      readonly isError: boolean
    }

export interface ToolSpec {
  readonly name: string
  readonly description: string
  /** A JSON Schema. */
  readonly parameters: Readonly<Record<string, unknown>>
}

export interface ModelPrompt {
  readonly instructions: string
  readonly messages: readonly Message[]
  readonly tools: readonly ToolSpec[]
}

export interface TokenUse {
  readonly input: number
  readonly output: number
}

export interface ModelResponse {
  readonly reply: Reply
  readonly isRefusal: boolean
  /** Absent where the server does not count. */
  readonly use?: TokenUse
}

/** Receives text as it streams. It is only for display until the reply is complete. */
export type Preview = (kind: 'text' | 'thought', delta: string) => void

export interface Model {
  readonly id: string
  /** In tokens, where it is known. */
  readonly capacity?: number
  /** How the user can raise the capacity, where that is a setting of the server. */
  readonly capacityRemedy?: string
  /** Set where it is known to take no pictures. */
  readonly isTextOnly?: boolean
  /** Rejects, with cause and remedy, unless the reply came whole. */
  complete(input: ModelPrompt, signal: AbortSignal, preview?: Preview): Promise<ModelResponse>
}
