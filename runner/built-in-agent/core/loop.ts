import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { type Holds, perform, validated } from './calls.ts'
import { compact, isCrowded } from './compaction.ts'
import { closing, type Ending, type Request } from './history.ts'
import { estimate, modelInput } from './input.ts'
import { ask, type Journal, type Run } from './run.ts'

/** Opens an exchange and ends it, however `work` goes, with a result for every call. */
export async function exchange(
  journal: Journal,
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

/** Answers the open request: asks the model and does what it calls for, until it calls for nothing. */
export async function answer(run: Run): Promise<Ending> {
  const holds: Holds = new Map()
  recordSetup(run)
  try {
    for (let toolTurns = 0; ; toolTurns++) {
      await makeRoom(run)
      const completion = await ask(run, modelInput(run.journal.history), (kind, delta) =>
        run.emit({ type: 'preview', kind, delta }),
      )
      const reply = validated(completion.reply, run.journal.history)
      run.journal.record({ type: 'reply', reply, use: completion.use })
      if (completion.isRefusal) return 'refused'
      if (reply.calls.length === 0) return 'done'
      if (toolTurns === run.limits.toolTurns) return 'limit'
      for (const call of reply.calls) run.journal.record(await perform(run, call, holds))
    }
  } finally {
    await Promise.allSettled([...holds.values()].map((release) => release()))
  }
}

function recordSetup({ journal, model, instructions, tools }: Run): void {
  const specs = tools.map(({ spec }) => spec)
  const setup = { type: 'setup', model: model.id, instructions, tools: specs } as const
  const last = journal.history.findLast(({ type }) => type === 'setup')
  if (JSON.stringify(last) !== JSON.stringify(setup)) journal.record(setup)
}

async function makeRoom(run: Run): Promise<void> {
  if (isCrowded(run)) await compact(run)
  const { id, capacity = Number.POSITIVE_INFINITY } = run.model
  const { tokens } = estimate(run.journal.history)
  if (tokens < capacity) return
  throw new Problem(
    'tooLarge',
    `The next request may take ${tokens} tokens, and ${id} holds ${capacity}. Send /compact, or pick a larger model.`,
  )
}
