import * as z from 'zod/mini'
import type { SyncReport, SyncResult } from '../../../shared/features/sync/schema.ts'
import type { Bytes } from '../../../shared/support/bytes.ts'
import type { Image } from '../../image/types.ts'
import type { Sync } from '../sync/index.ts'

/** The sync operations that agents may use. They cannot resolve a conflict. */
interface GuardedSync {
  forFolder(sourceDir: string): Pick<Sync, 'srcDir' | 'readFiles' | 'inTurn' | 'reclaim'> & {
    status(packages: string[]): Promise<SyncReport>
    apply(direction: 'import' | 'export', packages: string[]): Promise<SyncResult>
  }
}

/** All that a tool may reach. */
export interface ToolContext {
  /** Relative paths start here. It is a real path, so a link that replaces it is out of bounds. */
  readonly dir: string
  /** Folders besides `dir` that paths may lead into. */
  readonly otherDirs: readonly string[]
  readonly sync: GuardedSync
  /** Checks the image and returns it. Throws if it is unavailable. */
  image(): Promise<Image>
  /** The topic's package patterns. Outside a topic, all packages in `dir` count. */
  packages?(): readonly string[]
  /** The classes and methods that the topic's agent last changed. Absent outside a topic. */
  changedDefinitions?(): Promise<string[]>
  /** What has happened that the agent should hear of at once, such as a restart of the image. */
  takeNews?(): string | undefined
  /** Is told of each call that a tool has answered. */
  served?(tool: Tool, input: Record<string, unknown>, output: ToolOutput): void
  /** Aborts when the call is cancelled, or the turn that made it. */
  readonly signal?: AbortSignal | undefined
}

export type ToolOutput =
  | string
  | {
      readonly text: string
      readonly failed?: boolean
      readonly png?: Bytes
      /** The result in a few words, for the call's row: "96 passed". */
      readonly outcome?: string
      /** The tool worked, but the code that it checked did not pass. Its row must not show a tick. */
      readonly foundFault?: boolean
      readonly ranTests?: boolean
    }

export interface Tool<Shape extends z.core.$ZodShape = z.core.$ZodShape> {
  readonly name: string
  readonly description: string
  readonly input: Shape
  /** It changes nothing and runs none of the user's code, so by default nobody is asked. */
  readonly readOnly?: boolean
  /** What this throws goes back to the agent as the tool's error. */
  run(input: z.output<z.ZodMiniObject<Shape>>, context: ToolContext): Promise<ToolOutput>
}

/** Infers the type of `run`'s input from `input`. */
export function tool<Shape extends z.core.$ZodShape>(definition: Tool<Shape>): Tool {
  return definition
}

export function described<Schema extends z.ZodMiniType>(
  description: string,
  schema: Schema,
): Schema {
  return schema.check(z.describe(description))
}

export function text(description: string): z.ZodMiniString<string> {
  return described(description, z.string().check(z.minLength(1, 'It cannot be empty')))
}
