// The service worker, built to /sw.js. Each feature adds its listeners here, before any await.
import { handleNotifications } from './notifications/index.ts'
import { scope } from './scope.ts'
import { serveShell } from './shell.ts'

serveShell()
handleNotifications(scope)
