export { storageRoutes } from './routes.ts'
export { RunnerReads } from './runner-reads.ts'
export { StorageMeter } from './storage-meter.ts'
