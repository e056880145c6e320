import type { AgentEvents } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import { AGENT_SOURCE, type Approvals, timeoutOption } from '../topics/approvals.ts'
import type { Narrator } from '../topics/narrator.ts'
import { postNotice } from '../topics/notices.ts'
import type { Recorder } from './channel/recorder.ts'

export interface TranscriptParts {
  readonly recorder: Recorder
  readonly narrator: Narrator
  readonly approvals: Approvals
}

/** Puts what an agent says and asks in its topic's transcript. */
export function transcribe(
  { recorder, narrator, approvals }: TranscriptParts,
  currentSettings: () => Settings | undefined,
): AgentEvents {
  return {
    text: (kind, text) => narrator.text(kind, text),
    messageEnded: () => narrator.endText(),
    tool: (call) => narrator.tool(call),
    plan: (steps) => narrator.plan(steps),
    notice: (level, text) => postNotice(recorder, level, text),
    room: () => recorder.room(),
    async ask(call, options) {
      const settings = currentSettings()
      const timeout = settings && {
        seconds: settings.aiPermissionWaitTimeoutSeconds,
        option: timeoutOption(options, settings.aiPermissionTimeoutOption),
      }
      narrator.endText()
      const { option } = await narrator.awaiting(
        call,
        approvals.ask({ ...call, source: AGENT_SOURCE, options, timeout }),
      )
      if (!option) return undefined
      // Or a crash could show as unanswered a question that the agent has acted on.
      return recorder.commit().then(
        () => option.id,
        () => undefined,
      )
    },
    exited(detail) {
      narrator.endText()
      approvals.closeAll('agentExited', AGENT_SOURCE)
      if (!recorder.head.card?.turn) postNotice(recorder, 'warning', detail)
    },
  }
}
