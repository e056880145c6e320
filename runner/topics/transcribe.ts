import type { AgentEvents } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import { AGENT_SOURCE, type Approvals, timeoutOption } from '../topics/approvals.ts'
import { postNotice } from '../topics/notices.ts'
import type { Recorder } from './channel/recorder.ts'
import type { TranscriptWriter } from './transcript-writer.ts'

export interface TranscriptParts {
  readonly recorder: Recorder
  readonly transcript: TranscriptWriter
  readonly approvals: Approvals
}

/** Puts what an agent says and asks in its topic's transcript. */
export function transcribe(
  { recorder, transcript, approvals }: TranscriptParts,
  currentSettings: () => Settings | undefined,
): AgentEvents {
  return {
    text: (kind, text) => transcript.text(kind, text),
    messageEnded: () => transcript.endText(),
    tool: (call) => transcript.tool(call),
    plan: (steps) => transcript.plan(steps),
    notice: (level, text) => postNotice(recorder, level, text),
    room: () => recorder.room(),
    async ask(call, options) {
      const settings = currentSettings()
      const timeout = settings && {
        seconds: settings.aiPermissionWaitTimeoutSeconds,
        option: timeoutOption(options, settings.aiPermissionTimeoutOption),
      }
      transcript.endText()
      const { option } = await transcript.awaiting(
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
      transcript.endText()
      approvals.closeAll('agentExited', AGENT_SOURCE)
      if (!recorder.head.card?.turn) postNotice(recorder, 'warning', detail)
    },
  }
}
