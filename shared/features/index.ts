// The features that add controls and queries. The protocol's controls.ts and queries.ts are built
// from this list, so a feature's index.ts must not import those two.
import type * as z from 'zod/mini'
import { merged } from '../support/merged.ts'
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
import { storageProtocol } from './storage/index.ts'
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
  storageProtocol,
  syncProtocol,
  undoProtocol,
] as const satisfies Feature[]

type Calls = Record<string, { params: z.ZodMiniType; result: z.ZodMiniType }>

/** What a feature may add. Each name must be unique among all features. */
interface Feature {
  /** Things that a device may have a topic do. */
  readonly controls?: Calls
  /** Questions that a device may put to a runner. None may have an effect. */
  readonly queries?: Calls
}

export const FEATURE_CONTROLS = merged(FEATURES, 'controls')
export const FEATURE_QUERIES = merged(FEATURES, 'queries')
