// The features that add to what a topic keeps. The protocol's commands, entries and head are built
// from this list, so a feature's state.ts must not import those three files. A page needs all of
// this to paint, which is why it is apart from the controls and queries in index.ts.
import type * as z from 'zod/mini'
import { type Merged, merged } from '../support/merged.ts'
import { adoptState } from './adopt/state.ts'
import { debuggerState } from './debugger/state.ts'
import { forkState } from './fork/state.ts'
import { gitState } from './git/state.ts'
import { goalsState } from './goals/state.ts'
import { handoverState } from './handover/state.ts'
import { imagesState } from './images/state.ts'
import { inboxState } from './inbox/state.ts'
import { inspectorState } from './inspector/state.ts'
import { orchestrationState } from './orchestration/state.ts'
import { scheduleState } from './schedule/state.ts'
import { syncState } from './sync/state.ts'
import { undoState } from './undo/state.ts'

const FEATURES = [
  adoptState,
  debuggerState,
  forkState,
  gitState,
  goalsState,
  handoverState,
  imagesState,
  inboxState,
  inspectorState,
  orchestrationState,
  scheduleState,
  syncState,
  undoState,
] as const satisfies FeatureState[]

type Fields = Record<string, z.ZodMiniType>

/** What a feature may add. Each name must be unique among all features. */
interface FeatureState {
  readonly headPieces?: Fields
  /** Fields of the card that the topic list shows. */
  readonly cardFields?: Fields
  readonly promptFields?: Fields
  /** Fields of a tool call's entry. */
  readonly toolFields?: Fields
  /** Kinds of transcript entry. `describe` gives an entry as plain text. */
  readonly entryKinds?: Record<string, { schema: z.ZodMiniType; describe(entry: never): string }>
}

export function fromFeatures<Part extends keyof FeatureState>(
  part: Part,
): Merged<(typeof FEATURES)[number], Part> {
  return merged(FEATURES, part)
}
