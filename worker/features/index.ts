// The features that have code in the relay. The core reaches them only through this file.
import { pushRoutes } from './notifications/index.ts'
import { storageRoutes } from './storage/index.ts'

export { Notifier } from './notifications/index.ts'
export { RunnerReads, StorageMeter } from './storage/index.ts'

/** Routes under `/api`, all of which need a device's token. */
export const FEATURE_ROUTES = [pushRoutes, storageRoutes]
