export { Notifier } from './notifier.ts'
export { pushRoutes } from './routes.ts'
