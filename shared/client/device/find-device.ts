import { Problem } from '../../protocol/problem.ts'
import type { Device } from './devices.ts'

/** Finds a device by its id, the beginning of its id, or its name. Fails if several match. */
export function findDevice(devices: readonly Device[], wanted: string): Device {
  const fold = (text: string): string => text.trim().normalize().toLowerCase()
  const folded = fold(wanted)
  const exact = devices.find(({ id }) => id === folded)
  if (exact) return exact
  const [found, ...others] = devices.filter(
    ({ id, name }) => folded !== '' && (id.startsWith(folded) || fold(name) === folded),
  )
  if (!found) {
    throw new Problem('notFound', `No device is named "${wanted}". See \`pharo-relay devices\`.`)
  }
  if (others.length === 0) return found
  const choices = [found, ...others].map(({ id, name }) => `${id.slice(0, 8)} (${name})`)
  throw new Problem(
    'conflict',
    `"${wanted}" fits several devices. Use one of: ${choices.join(', ')}.`,
  )
}
