import './ui/tokens.css'
import './ui/base.css'
import { render } from 'preact'
import { App } from './app/app.tsx'
import { applyTheme } from './app/theme.ts'
import { startServiceWorker } from './install/updates.ts'
import { watchForPairingLinks } from './pairing/offered-link.ts'
import { keepReadingOrder } from './platform/reading-order.ts'
import { followKeyboard } from './platform/viewport.ts'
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
addEventListener('load', () => void startServiceWorker())
