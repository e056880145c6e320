// The features that add to the protocol. Its commands, controls, entries, head and queries are built
// from this list, so a feature's index.ts must not import those five files.
import type * as z from 'zod/mini'
import { adoptProtocol } from './adopt/index.ts'
import { analysisProtocol } from './analysis/index.ts'
import { breakpointsProtocol } from './breakpoints/index.ts'
import { browseProtocol } from './browse/index.ts'
import { debuggerProtocol } from './debugger/index.ts'
import { filesProtocol } from './files/index.ts'
import { forkProtocol } from './fork/index.ts'
import { gitProtocol } from './git/index.ts'
import { goalsProtocol } from './goals/index.ts'
import { handoverProtocol } from './handover/index.ts'
import { imagesProtocol } from './images/index.ts'
import { inboxProtocol } from './inbox/index.ts'
import { inspectorProtocol } from './inspector/index.ts'
import { lifecycleProtocol } from './lifecycle/index.ts'
import { mergeProtocol } from './merge/index.ts'
import { orchestrationProtocol } from './orchestration/index.ts'
import { projectsProtocol } from './projects/index.ts'
import { refactorProtocol } from './refactor/index.ts'
import { reviewProtocol } from './review/index.ts'
import { scheduleProtocol } from './schedule/index.ts'
import { searchProtocol } from './search/index.ts'
import { settingsProtocol } from './settings/index.ts'
import { syncProtocol } from './sync/index.ts'
import { undoProtocol } from './undo/index.ts'

const FEATURES = [
  adoptProtocol,
  analysisProtocol,
  browseProtocol,
  breakpointsProtocol,
  debuggerProtocol,
  filesProtocol,
  forkProtocol,
  gitProtocol,
  goalsProtocol,
  handoverProtocol,
  imagesProtocol,
  inboxProtocol,
  inspectorProtocol,
  lifecycleProtocol,
  mergeProtocol,
  orchestrationProtocol,
  projectsProtocol,
  refactorProtocol,
  reviewProtocol,
  scheduleProtocol,
  searchProtocol,
  settingsProtocol,
  syncProtocol,
  undoProtocol,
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
