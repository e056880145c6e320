import type { SetupContext } from '../../image/setup/archive.ts'
import type { LiveOutput } from './live-output.ts'

/** Shows each step of `work` on a status line or, where nothing can be redrawn, as a note. */
export async function withProgress<T>(
  out: LiveOutput,
  signal: AbortSignal,
  work: (context: SetupContext) => Promise<T>,
): Promise<T> {
  let shown = ''
  function progress(step: string, detail = ''): void {
    const line = `${step}… ${out.canRedraw ? detail : ''}`.trim()
    if (line === shown) return
    shown = line
    if (out.canRedraw) out.status(line)
    else out.note(line)
  }
  return work({ env: process.env, signal, progress }).finally(() => out.status())
}
