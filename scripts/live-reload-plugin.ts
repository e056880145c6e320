import type { Plugin } from 'vite'

/** The app looks for a new service worker when it reconnects. The first one is no new build. */
const RELOAD = `
let controlled = Boolean(navigator.serviceWorker.controller)
navigator.serviceWorker.addEventListener('controllerchange', () => {
  if (controlled) location.reload()
  controlled = true
})`

/** For `npm run dev`: the page takes each new build without asking. */
export function liveReload(): Plugin {
  return {
    name: 'live-reload',
    apply: (_, { mode }) => mode === 'live',
    transformIndexHtml: {
      order: 'pre',
      handler: () => [{ tag: 'script', attrs: { type: 'module' }, children: RELOAD }],
    },
  }
}
