import type { WebFeature } from '../slots/feature.ts'
import { browseUi } from './browse/index.ts'
import { debuggerUi } from './debugger/index.tsx'
import { devicesUi } from './devices/index.ts'
import { filesUi } from './files/index.ts'
import { forkUi } from './fork/index.tsx'
import { gitUi } from './git/index.tsx'
import { goalsUi } from './goals/index.tsx'
import { handoverUi } from './handover/index.tsx'
import { imagesUi } from './images/index.ts'
import { inboxUi } from './inbox/index.ts'
import { inspectorUi } from './inspector/index.tsx'
import { lifecycleUi } from './lifecycle/index.ts'
import { notificationsUi } from './notifications/index.tsx'
import { orchestrationUi } from './orchestration/index.tsx'
import { playgroundUi } from './playground/index.ts'
import { reviewUi } from './review/index.ts'
import { scheduleUi } from './schedule/index.tsx'
import { screenshotsUi } from './screenshots/index.ts'
import { searchUi } from './search/index.ts'
import { sessionUi } from './session/index.ts'
import { settingsUi } from './settings/index.tsx'
import { storageUi } from './storage/index.ts'
import { syncUi } from './sync/index.ts'
import { undoUi } from './undo/index.tsx'

/** Tabs, menu entries and whatever shares a slot appear in this order. */
export const WEB_FEATURES: readonly WebFeature[] = [
  browseUi,
  playgroundUi,
  debuggerUi,
  syncUi,
  screenshotsUi,
  reviewUi,
  inboxUi,
  filesUi,
  gitUi,
  notificationsUi,
  devicesUi,
  orchestrationUi,
  goalsUi,
  scheduleUi,
  settingsUi,
  storageUi,
  lifecycleUi,
  imagesUi,
  sessionUi,
  inspectorUi,
  forkUi,
  handoverUi,
  undoUi,
  searchUi,
]
