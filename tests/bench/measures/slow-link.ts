import { SETTLE_MS } from '../../../web/ui/tap-guard.ts'
import { launchBrowser } from '../../support/browser.ts'
import { NO_HAPI } from '../contenders/field.ts'
import { atMost, type Figure, interleaved, type Measure, spread } from '../figures.ts'
import { startHapiApp, startOurApp, type WebApp } from '../link/apps.ts'
import { Phone, ROUND_TRIP_MS, type Scene } from '../link/phone.ts'

export { installHapi as installPeer } from '../contenders/hapi.ts'

const SCENES: Record<string, Scene> = {
  'Tap → approval, page closed': { page: 'closed', wanted: 'known' },
  'Tap → approval in a new topic, page closed': { page: 'closed', wanted: 'new' },
  'Tap → approval, page asleep': { page: 'asleep', wanted: 'known' },
  'Tap → approval in a new topic, page asleep': { page: 'asleep', wanted: 'new' },
  'Opening → current list': { page: 'closed', wanted: 'list' },
  'Waking → current list': { page: 'asleep', wanted: 'list' },
}
const ROUNDS = 3
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'

export const measure: Measure = async (progress) => {
  const browser = await launchBrowser(undefined, [LOOPBACK_ONLY])
  const apps: WebApp[] = []
  const phones: Record<string, Phone> = {}
  try {
    for (const [name, start] of Object.entries({ ours: startOurApp, HAPI: startHapiApp })) {
      const app = await start()
      if (!app) continue
      apps.push(app)
      phones[name] = await Phone.install(browser, app)
    }
    const figures: Figure[] = []
    for (const [name, scene] of Object.entries(SCENES)) {
      progress(name)
      figures.push(...(await figuresOf(name, scene, phones)))
    }
    return figures
  } finally {
    await browser.close()
    for (const phone of Object.values(phones)) phone.stop()
    await Promise.all(apps.map((app) => app.stop()))
  }
}

async function figuresOf(
  name: string,
  scene: Scene,
  phones: Record<string, Phone>,
): Promise<Figure[]> {
  const runs = Object.entries(phones).map(
    ([each, phone]) => [each, () => phone.comeBack(scene)] as const,
  )
  const samples = await interleaved({ rounds: ROUNDS, warmUps: 0 }, Object.fromEntries(runs))
  const ours = spread(samples.ours.map(({ whole }) => whole))
  const HAPI = samples.HAPI && spread(samples.HAPI.map(({ whole }) => whole))
  const guarded = spread(samples.ours.map(({ whole }) => whole + SETTLE_MS))
  const trips = spread(samples.ours.map(({ connected }) => connected / ROUND_TRIP_MS))
  return [
    {
      measure: name,
      unit: 'ms',
      ours,
      others: {
        ...(HAPI && { HAPI }),
        ...(scene.wanted !== 'list' && { 'ours with its tap guard': guarded }),
      },
      target: HAPI ? atMost(ours.median / HAPI.median, 1, '× HAPI') : NO_HAPI,
    },
    {
      measure: `${name}, once connected`,
      unit: 'round trips',
      ours: trips,
      target: atMost(trips.median, 3, ' round trips'),
    },
  ]
}
