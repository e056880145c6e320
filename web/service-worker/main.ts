// The service worker, built to /sw.js. Each feature adds its listeners here, before any await.
import { serveShell } from './shell.ts'

serveShell()
