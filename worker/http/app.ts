import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Health } from '../../shared/protocol/http.ts'
import { Problem, type ProblemCode, toProblemData } from '../../shared/protocol/problem.ts'
import { PROTOCOL_VERSION } from '../../shared/protocol/socket.ts'
import { FEATURE_ROUTES } from '../features/index.ts'
import { asProblem } from '../support/failures.ts'
import type { Authenticated } from './context.ts'
import { deviceRoutes } from './devices.ts'
import { enrolmentRoutes } from './enrolment.ts'
import { dataHeaders, deviceOnly, sameSiteOnly } from './guards.ts'
import { socketRoutes } from './sockets.ts'
import { transferRoutes } from './transfer.ts'

const MAX_REQUEST_BYTES = 64 * 1024

const STATUSES: Record<ProblemCode, ContentfulStatusCode> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  staleEpoch: 409,
  expired: 410,
  tooLarge: 413,
  version: 426,
  quota: 429,
  failed: 500,
  offline: 503,
  storage: 503,
}

const smallBodies = bodyLimit({
  maxSize: MAX_REQUEST_BYTES,
  onError() {
    throw new Problem('tooLarge', `A request can be at most ${MAX_REQUEST_BYTES} bytes.`)
  },
})

const featureRoutes = new Hono<Authenticated>()
for (const routes of FEATURE_ROUTES) featureRoutes.route('/', routes)

/** The routes under `/api`. Everything else is the web app. */
export const app = new Hono<Authenticated>()
  .basePath('/api')
  .use(dataHeaders, sameSiteOnly)
  .route('/transfer', transferRoutes)
  .use(smallBodies)
  .get('/health', (c) => c.json<Health>({ service: 'pharo-relay', protocol: PROTOCOL_VERSION }))
  .route('/', enrolmentRoutes)
  // Every route from here down needs a device's token.
  .use(deviceOnly)
  .route('/', deviceRoutes)
  .route('/', featureRoutes)
  .route('/', socketRoutes)
  .all('*', () => {
    throw new Problem('notFound', 'This relay has no such route. It may need an update.')
  })
  .onError((error, c) => {
    const problem = asProblem(error)
    return c.json(toProblemData(problem), STATUSES[problem.code])
  })
