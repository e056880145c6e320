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
    // Lists of what to preload would be a fiftieth of the first paint's script, so only the way from
    // a notification to its approval has them. Other code is fetched one level of imports at a time.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (file, files) =>
        /\/(topic|approval-card)-[\w-]{8}\.js$/.test(file)
          ? files
          : files.filter((each) => each.includes('rolldown-runtime')),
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
