import type {
  PermissionOption,
  PromptResponse,
  StopReason,
} from '@agentclientprotocol/sdk/unstable'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import type { Settings } from '../../../settings/index.ts'
import { compact } from '../core/compaction.ts'
import type { ExchangeContext, Limits } from '../core/context.ts'
import type { Ending, Request, SessionHistory } from '../core/history.ts'
import { answerRequest, exchange } from '../core/loop.ts'
import type { Model } from '../core/model.ts'
import type { AgentDeps } from './deps.ts'
import { instructionsFor } from './instructions.ts'
import { ReportingJournal } from './reporting-journal.ts'
import type { OpenSession } from './session.ts'
import { COMPACT, said, usageOf } from './updates.ts'

const STOP_REASONS: Partial<Record<Ending, StopReason>> = {
  cancelled: 'cancelled',
  refused: 'refusal',
  limit: 'max_turn_requests',
}

const TEXT_ONLY = '(This model takes no pictures, so it gets only your text.)\n\n'

const ANSWERS: PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'always', name: 'Allow, and stop asking', kind: 'allow_always' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]

/**
 * Handles one prompt. Even one that fails at once records an exchange, so clients can count them.
 */
export async function takeTurn(
  deps: AgentDeps,
  session: OpenSession,
  request: Request,
  signal: AbortSignal,
): Promise<PromptResponse> {
  const { stored } = session
  const { text, pictures } = request
  const journal = new ReportingJournal(stored, deps.tools, (update) => session.show(update))
  const compacts = text.trim().split(/\s/, 1)[0] === `/${COMPACT}`
  // Context that comes with the command, such as image changes, is kept for the model.
  const isCommand = text.trim() === `/${COMPACT}` && !pictures
  const start = stored.history.length
  const ending = await exchange(journal, { ...request, isCommand }, signal, async () => {
    const settings = await deps.settings()
    const model = await unlessAborted(openModel(deps, session), signal)
    if (pictures && model.isTextOnly) session.show(said(TEXT_ONLY))
    const run: ExchangeContext = {
      journal: journal,
      model,
      instructions: instructionsFor(settings, session.dir, stored.choices.agent),
      dir: session.dir,
      tools: deps.tools,
      limits: limitsOf(settings),
      clock: deps.clock,
      signal,
      approve: ({ id }) => approve(session, journal, id),
      emit: (event) => journal.emit(event),
    }
    try {
      if (!compacts) return await answerRequest(run)
      if (!(await compact(run))) session.show(said('There is nothing to compact.'))
      return 'done'
    } finally {
      session.show(usageOf(stored.history, model.capacity))
    }
  })
  const usage = tokensIn(stored.history.slice(start))
  return { stopReason: STOP_REASONS[ending] ?? 'end_turn', usage }
}

async function openModel({ catalogue }: AgentDeps, session: OpenSession): Promise<Model> {
  await session.refreshIfModelless()
  const { model, effort } = session.stored.choices
  if (model !== undefined) return catalogue.open({ model, effort })
  // Rejects with the cause if there is a provider, but it refuses its key or does not answer.
  await catalogue.list()
  throw new Problem(
    'unauthorized',
    'No model is available. Run `pharo-relay login`, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or name a local server in "smalltalkBaseUrl".',
  )
}

async function approve(
  session: OpenSession,
  journal: ReportingJournal,
  call: string,
): Promise<boolean> {
  if (session.stored.choices.mode === 'auto') return true
  const answer = await session.ask(journal.view(call), ANSWERS)
  if (answer === 'always') session.choose('mode', 'auto')
  return answer === 'allow' || answer === 'always'
}

function limitsOf(settings: Settings): Limits {
  return {
    toolTurns: settings.smalltalkToolTurns,
    requestSeconds: settings.smalltalkRequestSeconds,
    evaluationSeconds: settings.smalltalkEvaluationSeconds,
    outputCharacters: settings.smalltalkOutputCharacters,
    compactPercent: settings.smalltalkCompactPercent,
    compactCharacters: settings.smalltalkCompactCharacters,
  }
}

function tokensIn(entries: SessionHistory): PromptResponse['usage'] {
  const uses = entries.flatMap((entry) => ('use' in entry && entry.use ? [entry.use] : []))
  if (uses.length === 0) return undefined
  const inputTokens = uses.reduce((sum, { input }) => sum + input, 0)
  const outputTokens = uses.reduce((sum, { output }) => sum + output, 0)
  return { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens }
}
