// The features that add to the protocol. Its commands, controls, entries, head and queries are built
// from this list, so a feature's index.ts must not import those five files.
import type * as z from 'zod/mini'
import { fork } from './fork/index.ts'
import { goals } from './goals/index.ts'
import { inspector } from './inspector/index.ts'
import { lifecycle } from './lifecycle/index.ts'
import { orchestration } from './orchestration/index.ts'
import { review } from './review/index.ts'
import { search } from './search/index.ts'
import { settings } from './settings/index.ts'
import { sync } from './sync/index.ts'
import { undo } from './undo/index.ts'

const FEATURES = [
  fork,
  goals,
  inspector,
  lifecycle,
  orchestration,
  review,
  search,
  settings,
  sync,
  undo,
] as const satisfies Feature[]

type Fields = Record<string, z.ZodMiniType>
type Calls = Record<string, { params: z.ZodMiniType; result: z.ZodMiniType }>

/** What a feature may add. Each name must be unique among all features. */
interface Feature {
  /** Things that a device may have a topic do. */
  readonly controls?: Calls
  /** Questions that a device may put to a runner. None may have an effect. */
  readonly queries?: Calls
  readonly headPieces?: Fields
  /** Fields of the card that the topic list shows. */
  readonly cardFields?: Fields
  readonly promptFields?: Fields
  /** Fields of a tool call's entry. */
  readonly toolFields?: Fields
  /** Kinds of transcript entry. `describe` gives an entry as plain text. */
  readonly entryKinds?: Record<string, { schema: z.ZodMiniType; describe(entry: never): string }>
}

type Intersection<Union> = (Union extends unknown ? (member: Union) => void : never) extends (
  member: infer All,
) => void
  ? All
  : never

type Additions<Part extends keyof Feature> = Intersection<
  Extract<(typeof FEATURES)[number], Record<Part, unknown>>[Part]
>

/** One part of every feature, merged into one object that keeps each member's type. */
export function fromFeatures<Part extends keyof Feature>(part: Part): Additions<Part> {
  return Object.assign({}, ...FEATURES.map((feature: Feature) => feature[part]))
}
