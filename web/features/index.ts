import type { WebFeature } from '../slots/feature.ts'
import { browse } from './browse/index.ts'
import { devices } from './devices/index.ts'
import { fork } from './fork/index.tsx'
import { goals } from './goals/index.tsx'
import { inspector } from './inspector/index.tsx'
import { lifecycle } from './lifecycle/index.ts'
import { notifications } from './notifications/index.tsx'
import { orchestration } from './orchestration/index.tsx'
import { playground } from './playground/index.ts'
import { review } from './review/index.ts'
import { screenshots } from './screenshots/index.ts'
import { search } from './search/index.ts'
import { session } from './session/index.ts'
import { settings } from './settings/index.ts'
import { sync } from './sync/index.ts'
import { undo } from './undo/index.tsx'

/** Tabs, menu entries and whatever shares a slot appear in this order. */
export const FEATURES: readonly WebFeature[] = [
  browse,
  playground,
  sync,
  screenshots,
  review,
  notifications,
  devices,
  orchestration,
  goals,
  settings,
  lifecycle,
  session,
  inspector,
  fork,
  undo,
  search,
]
