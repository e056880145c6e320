import { randomUUID } from 'node:crypto'
import * as z from 'zod/mini'
import type { Interop } from './interop.ts'

const PROBE = { deadlineMs: 5000, urgent: true }

// The server turns the keys that it is given into camel case.
const Settings = z.object({ pharoRelayLaunch: z.optional(z.string()) })

/**
 * Identifies this launch of the image. Each launch creates a server with fresh settings, so an id
 * stored in them lasts exactly one launch, and needs no `/eval`.
 */
export async function launchOf(interop: Interop): Promise<string> {
  const known = await readLaunchMark(interop)
  if (known) return known
  const mark = randomUUID()
  const body = { settings: { pharo_relay_launch: mark } }
  await interop.call({ route: '/apply-settings', body, result: z.unknown(), ...PROBE })
  // Another process may have marked it at the same moment.
  return (await readLaunchMark(interop)) ?? mark
}

/** Undefined until some process of ours has seen this launch. */
export async function readLaunchMark(interop: Interop): Promise<string | undefined> {
  const settings = await interop.call({ route: '/get-settings', result: Settings, ...PROBE })
  return settings.pharoRelayLaunch
}
