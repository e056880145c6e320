import { setTimeout as pause } from 'node:timers/promises'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { bindToLoopback, isExposed } from '../../image/exposure.ts'
import { Interop } from '../../image/interop.ts'
import { NoEvaluation, Scripts } from '../../image/scripts.ts'
import { isLoopback } from '../../system/network/proxy.ts'
import { imageUrl, type LoopbackOptions } from '../options.ts'
import type { Output } from '../terminal/output.ts'
import { canAsk, discardTypeAhead, typedLines } from '../terminal/question.ts'

const CHECK_EVERY_MS = 5000
const DANGER = 'with no password: anyone on your network can run code as you.'
const FIREWALL = 'Guard its port with a firewall.'

export const MAY_BE_EXPOSED = `Unless you changed it, the image's server listens on every interface ${DANGER} ${FIREWALL}`
export const BOUND = "The image's server listens on loopback alone, until Pharo is next launched."
const EXPOSED = `The image's server listens on every interface ${DANGER}`

export function exposureWarning(url: string): string {
  return `${EXPOSED} ${isLoopback(url) ? 'Close it with --bind-loopback.' : FIREWALL}`
}

/** Follows the flag, or asks. Always false for a remote image, which would become unreachable. */
export async function wantsLoopback(
  { pharo, bindLoopback }: LoopbackOptions,
  out: Output,
  signal: AbortSignal,
): Promise<boolean> {
  if (!isLoopback(pharo)) return false
  if (bindLoopback) return true
  if (out.json || !canAsk()) return false
  await discardTypeAhead()
  process.stderr.write(`${out.paintAside.yellow(EXPOSED)}\n`)
  for await (const line of typedLines('Bind it to loopback? [y/N] ', signal)) {
    return /^y(es)?$/i.test(line.trim())
  }
  return false
}

/** Warns once of an open server or, if the user wants, closes it at each launch of the image. */
export function watchExposure(options: LoopbackOptions, out: Output, signal: AbortSignal): void {
  const url = imageUrl(options)
  if (!url) return
  const interop = new Interop(url, systemClock)
  signal.addEventListener('abort', () => interop.close())
  const scripts = new Scripts(interop)
  const look = (): Promise<boolean> =>
    isExposed(scripts).catch((error) => {
      if (error instanceof NoEvaluation) throw new Error(MAY_BE_EXPOSED)
      return false
    })

  const watch = async (): Promise<void> => {
    for (let wanted = false; ; await pause(CHECK_EVERY_MS, undefined, { signal })) {
      if (!(await look())) continue
      wanted ||= await wantsLoopback(options, out, signal)
      if (!wanted) throw new Error(exposureWarning(url))
      await bindToLoopback(scripts)
      out.note(BOUND)
    }
  }
  watch().catch((error) => {
    if (!signal.aborted) out.note(messageOf(error))
  })
}
