import { defineConfig } from 'vite'
import { liveReload } from './scripts/live-reload-plugin.ts'
import { serviceWorker } from './scripts/service-worker-plugin.ts'

export default defineConfig({
  root: 'web',
  plugins: [serviceWorker(), liveReload()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // Whole lists of what to preload would be a fiftieth of the first paint's script, and the
    // service worker has every file soon after. The bundler's helper would cost a topic a round trip.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files) => files.filter((file) => file.includes('rolldown-runtime')),
    },
    rolldownOptions: {
      output: {
        // The list and a topic are a file each, which packs better than many small shared ones.
        codeSplitting: {
          groups: [
            { name: 'shell', tags: ['$initial'], priority: 1 },
            { name: 'topic', test: /app[\\/]page\.tsx$/ },
          ],
        },
      },
    },
  },
})
