import * as z from 'zod/mini'
import { formatSize } from '../../../shared/attachments/size.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { kindOf } from '../../../shared/protocol/kinds.ts'
import { isProblem } from '../../../shared/protocol/problem.ts'
import { machineName } from '../../cli/device.ts'
import { DIST } from '../../cli/service/relay.ts'
import type { Output } from '../../cli/terminal/output.ts'
import type { Home } from '../../home/home.ts'
import { nodePlatform } from '../../home/platform.ts'
import {
  type LocalRelay,
  type LocalRelayOptions,
  startLocalRelay,
} from '../../hosting/serve/local-relay.ts'
import type { OnProgress } from './transfer.ts'

export const PASSPHRASE_VARIABLE = 'PHARO_RELAY_PASSPHRASE'

/** Serves the home's relay for the length of one command, unless it is running already. */
export async function serveIfStopped(
  home: Home,
  out: Output,
  options: Pick<LocalRelayOptions, 'port' | 'enrol'> = {},
): Promise<LocalRelay | undefined> {
  const membership = await Membership.load(nodePlatform(home))
  try {
    if (membership) return void (await membership.api.call('GET', '/health', z.unknown()))
  } catch (error) {
    if (!isProblem(error, 'offline')) throw error
  }
  const report = (message: string): void => out.note(message)
  return startLocalRelay(home, { dist: DIST, name: machineName(), report, ...options })
}

/** On a terminal one line is redrawn; a log gets a line for each tenth. */
export async function withProgress<T>(
  out: Output,
  verb: string,
  work: (onProgress: OnProgress) => Promise<T>,
): Promise<T> {
  const redraw = (line: string): unknown => process.stderr.write(`\r\x1b[K${line}`)
  let lastTenth = -1
  try {
    return await work(({ done, total, bytes }) => {
      const share = total > 0 ? done / total : 1
      const line = `${verb}: ${Math.floor(share * 100)}% of topics, ${formatSize(bytes)}`
      const tenth = Math.floor(share * 10)
      if (process.stderr.isTTY) redraw(line)
      else if (tenth > lastTenth) out.note(line)
      lastTenth = tenth
    })
  } finally {
    if (process.stderr.isTTY) redraw('')
  }
}

/** Leaves out the hidden topics, which users never made. */
export function countTopics(ids: readonly string[]): number {
  return ids.filter((id) => !kindOf(id)).length
}

export function topicsInWords(count: number): string {
  return count === 1 ? '1 topic' : `${count} topics`
}
