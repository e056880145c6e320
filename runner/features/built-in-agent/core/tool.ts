import type { ToolSpec } from './model.ts'

export interface ToolResult {
  /** The loop cuts it to the output limit, and marks the cut. */
  readonly output: string
  readonly isError: boolean
  /** Whether the tool has already left the end out. */
  readonly isTruncated?: boolean
  /** JSON for inspectors, such as a live object's handle. It is stored, and never sent to a model. */
  readonly details?: Readonly<Record<string, unknown>>
}

export interface AgentToolContext {
  readonly signal: AbortSignal
  /** The session's working directory. */
  readonly dir: string
  /** The tool enforces this itself, since only it can stop what it started. */
  readonly timeoutSeconds: number
  readonly outputLimit: number
}

/** A call with valid arguments that has not run yet, so it can be shown for approval. */
export interface ToolAction {
  readonly title: string
  /** What the user approves, in full. */
  readonly source: string
  /** The loop waits for it even after a cancel, and keeps its result. A rejection goes to the model. */
  run(context: AgentToolContext): Promise<ToolResult>
}

export type Release = () => Promise<void>

export interface AgentTool {
  readonly spec: ToolSpec
  /** Validates parsed JSON. Throws with a message for the model if it is invalid. */
  prepare(input: unknown): ToolAction
  /**
   * Takes an exclusive lock before a run's first approved action, which is released when the run
   * ends. Calls `onWait` once if it must wait, and rejects on a cancel.
   */
  hold?(signal: AbortSignal, onWait: () => void): Promise<Release>
}
