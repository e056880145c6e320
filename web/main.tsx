import './ui/tokens.css'
import './ui/base.css'
import { render } from 'preact'
import { loadResults } from '../shared/protocol/load-results.ts'
import { App } from './app/app.tsx'
import { applyTheme } from './app/theme.ts'
import { startServiceWorker } from './install/updates.ts'
import { watchForPairingLinks } from './pairing/offered-link.ts'
import { keepReadingOrder } from './platform/reading-order.ts'
import { followKeyboard } from './platform/viewport.ts'
import { loadFeatures } from './slots/loaded-features.ts'
import { followHistory } from './state/router.ts'
import { startSession } from './state/session.ts'
import { guardTaps } from './ui/tap-guard.ts'

keepReadingOrder()
applyTheme()
followKeyboard()
guardTaps()
watchForPairingLinks()
followHistory()
void startSession()
render(<App />, document.body)
// What the first paint can do without comes straight after it, while there is still a network.
void import('./app/page.tsx')
  .then(() => Promise.all([loadFeatures(), loadResults()]))
  .catch(() => {})
addEventListener('load', () => void startServiceWorker())
