import { defineConfig } from 'vite'
import { serviceWorker } from './.ci/service-worker-plugin.ts'

export default defineConfig({
  root: 'web',
  plugins: [serviceWorker()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
})
