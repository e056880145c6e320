import type { ApprovalOption } from '../../shared/protocol/entries.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { describeVerdict } from '../../shared/transcript/describe.ts'
import type { ToolCall } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import { AGENT_SOURCE, type Approvals, timeoutOption } from './approvals.ts'
import type { Recorder } from './channel/recorder.ts'
import type { FeatureTools, TopicFeature } from './feature.ts'
import type { TranscriptWriter } from './transcript-writer.ts'

interface Parts {
  readonly recorder: Recorder
  readonly transcript: TranscriptWriter
  readonly approvals: Approvals
  features(): readonly TopicFeature[]
}

/** The call as its row shows it. A feature words the calls to its own tools. */
export function rowOf(features: readonly TopicFeature[], call: ToolCall): ToolCall {
  return ownerOf(features, call)?.describe(call) ?? call
}

function ownerOf(features: readonly TopicFeature[], call: ToolCall): FeatureTools | undefined {
  return call.tool && features.find(({ tools }) => tools?.owns(call))?.tools
}

/**
 * Answers an agent that asks to make a call: from the settings if they allow it, or else by asking
 * the user. Resolves with one of the agent's options, or undefined if the question was closed.
 */
export async function askPermission(
  { recorder, transcript, approvals, features }: Parts,
  settings: Settings | undefined,
  call: ToolCall,
  options: ApprovalOption[],
): Promise<string | undefined> {
  transcript.endText()
  const owner = ownerOf(features(), call)
  const row = rowOf(features(), call)
  // The agent is never told "always", so that turning a setting off makes it ask again.
  const once = optionFor({ options }, 'allow')
  const { closings } = approvals
  const permission = once && owner && (await owner.permissionFor(call))
  // The turn was cancelled, or the agent has gone, while the settings were read.
  if (approvals.closings !== closings) return undefined
  if (once && permission?.allowed) {
    if (permission.note) transcript.answered(row, permission.note)
    return once.id
  }
  const offer = permission?.allowed === false ? permission : undefined
  const timeout = settings && {
    seconds: settings.aiPermissionWaitTimeoutSeconds,
    option: timeoutOption(options, settings.aiPermissionTimeoutOption),
  }
  const [verdict, latest] = await transcript.awaiting(
    row,
    approvals.ask({
      ...row,
      source: AGENT_SOURCE,
      options: offer ? [offer.option, ...options] : options,
      timeout,
      inRow: owner && true,
    }),
  )
  if (!verdict.option) return undefined
  if (owner) transcript.answered(latest, describeVerdict(verdict))
  const isOffer = offer !== undefined && verdict.option.id === offer.option.id
  if (isOffer) offer.chosen()
  const answer = isOffer ? once : verdict.option
  // The answer reaches the disk before the agent. Otherwise, after a crash, a question that the
  // agent has acted on could show as unanswered.
  return recorder.commit().then(
    () => answer?.id,
    () => undefined,
  )
}
