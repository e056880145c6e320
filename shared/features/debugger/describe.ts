import { frameName } from '../../protocol/describe-error.ts'
import { withMismatch } from '../../protocol/describe-mismatch.ts'
import type { DebuggerFrame, DebuggerState } from './schema.ts'
import type { DebuggerInfo } from './state.ts'

const FRAMES_SHOWN = 15

export function describeDebugger({ id, state, subject, text }: DebuggerInfo): string {
  return `${id}  ${state}  ${subject}: ${text.split('\n', 1)[0]}`
}

/** Where a process stands, with one frame in full, or else how it ended. */
export function describeStop(state: DebuggerState, shown?: [number, DebuggerFrame]): string {
  const { id, subject, text, stack, unlisted, mismatch } = state
  if (state.state === 'running') return `Debugger ${id} (${subject}) is running.`
  if (state.state !== 'suspended') return withMismatch(text, mismatch)
  const [chosen = 0, frame] = shown ?? []
  const listed = stack.slice(0, chosen + FRAMES_SHOWN)
  const more = stack.length - listed.length + unlisted
  return [
    `Debugger ${id} (${subject}): ${text}`,
    ...listed.map((each, index) => {
      const mark = frame && index === chosen ? '>' : ' '
      return `${mark} ${index} ${frameName({ ...each, isBlock: each.inBlock })}`
    }),
    ...(more > 0 ? [`  and ${more} more`] : []),
    ...(frame ? ['', describeFrame(frame)] : []),
  ].join('\n')
}

function describeFrame({ source, from, to, outdated, variables }: DebuggerFrame): string {
  return [
    `${source.slice(0, from)}«${source.slice(from, to)}»${source.slice(to)}`.trimEnd(),
    ...(outdated ? ['', 'This method has changed. Restart the frame to run the new one.'] : []),
    '',
    ...variables.map(({ name, text }) => `${name} = ${text}`),
  ].join('\n')
}
