import { setTimeout as sleep } from 'node:timers/promises'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Scripts } from './scripts.ts'

const REBIND_TRIES = 20
const REBIND_STEP_MS = 250

/** Whether the interop server takes connections from other machines. */
export async function isExposed(scripts: Scripts): Promise<boolean> {
  const address = await scripts.run('bindingAddress')
  return address?.[0] !== 127
}

/** Lasts until the image's next launch, and drops the server's open connections. */
export async function bindToLoopback(scripts: Scripts): Promise<void> {
  await scripts.run('bindToLoopback')
  for (let tries = 0; tries < REBIND_TRIES; tries++) {
    await sleep(REBIND_STEP_MS)
    if (!(await isExposed(scripts).catch(() => true))) return
  }
  const remedy = 'Evaluate `SisServer restart` in Pharo, and close its port with a firewall.'
  throw new Problem('failed', `The image's server did not come back on loopback. ${remedy}`)
}
