import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { type Holds, perform, validated } from './calls.ts'
import { compact, isCrowded } from './compaction.ts'
import { ask, type ExchangeContext, type HistoryJournal } from './context.ts'
import { closing, type Ending, type Request } from './history.ts'
import { estimate, modelInput } from './input.ts'

/** Opens an exchange and ends it, however `work` goes, with a result for every call. */
export async function exchange(
  journal: HistoryJournal,
  request: Request,
  signal: AbortSignal,
  work: () => Promise<Ending>,
): Promise<Ending> {
  const close = (ending: Ending, error?: string): Ending => {
    for (const entry of closing(journal.history, ending, error)) journal.record(entry)
    return ending
  }
  close('interrupted')
  journal.record({ type: 'request', ...request })
  try {
    return close(await work())
  } catch (error) {
    if (signal.aborted) return close('cancelled')
    close('failed', messageOf(error))
    throw error
  }
}

/** Asks the model and runs its tool calls, until it replies without any. */
export async function answerRequest(context: ExchangeContext): Promise<Ending> {
  const holds: Holds = new Map()
  recordSetup(context)
  try {
    for (let toolTurns = 0; ; toolTurns++) {
      await makeRoom(context)
      const completion = await ask(context, modelInput(context.journal.history), (kind, delta) =>
        context.emit({ type: 'preview', kind, delta }),
      )
      const reply = validated(completion.reply, context.journal.history)
      context.journal.record({ type: 'reply', reply, use: completion.use })
      if (completion.isRefusal) return 'refused'
      if (reply.calls.length === 0) return 'done'
      if (toolTurns === context.limits.toolTurns) return 'limit'
      for (const call of reply.calls) context.journal.record(await perform(context, call, holds))
    }
  } finally {
    await Promise.allSettled([...holds.values()].map((release) => release()))
  }
}

function recordSetup({ journal, model, instructions, tools }: ExchangeContext): void {
  const specs = tools.map(({ spec }) => spec)
  const { id, isTextOnly } = model
  const setup = {
    type: 'setup',
    model: id,
    instructions,
    tools: specs,
    ...(isTextOnly && { isTextOnly }),
  } as const
  const last = journal.history.findLast(({ type }) => type === 'setup')
  if (JSON.stringify(last) !== JSON.stringify(setup)) journal.record(setup)
}

async function makeRoom(context: ExchangeContext): Promise<void> {
  if (isCrowded(context)) await compact(context)
  const { id, capacity = Number.POSITIVE_INFINITY, capacityRemedy } = context.model
  const { tokens } = estimate(context.journal.history)
  if (tokens < capacity) return
  const cause = `The next request may take ${tokens} tokens, and ${id} holds ${capacity}.`
  const remedy = capacityRemedy ?? 'Send /compact, or pick a larger model.'
  throw new Problem('tooLarge', `${cause} ${remedy}`)
}
