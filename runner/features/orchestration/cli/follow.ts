import { computed } from '@preact/signals-core'
import type { RelayClient } from '../../../../shared/client/relay-client.ts'
import { RunFailure, type RunHandle } from '../../../../shared/features/orchestration/run-handle.ts'
import type { Run } from '../../../../shared/features/orchestration/schema.ts'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import type { Context } from '../../../cli/action.ts'
import { EXIT_INTERRUPTED } from '../../../cli/action.ts'
import { withClient } from '../../../cli/connection.ts'
import { RUNNER_OFFLINE } from '../../../cli/delivery.ts'
import { LiveOutput } from '../../../cli/terminal/live-output.ts'
import { neutralise, shortId } from '../../../cli/terminal/text.ts'
import { handleApprovals } from './approvals.ts'
import { showProgress } from './progress.ts'
import { ALLOWS_ALL, howToResume } from './view.ts'

/**
 * Follows the run that `open` gives to its end, and prints its result or fails with its
 * problem.
 */
export function follow(
  context: Context,
  open: (client: RelayClient) => Promise<RunHandle>,
): Promise<void> {
  const out = new LiveOutput(context.out.json)
  const toTheEnd = async (client: RelayClient): Promise<void> => {
    const run = await open(client)
    const { allowsAll } = await run.ready()
    const stopListening = explainInterrupt(run, out)
    if (out.json) out.result({ run: run.id }, '')
    else out.note(`Run ${shortId(run.id)}`)
    if (allowsAll) out.note(ALLOWS_ALL)
    const end = await watch(client, run, out).finally(stopListening)
    if (end.state !== 'done') {
      const { message, state, failed } = new RunFailure(run.id, end)
      out.result({ run: run.id, state, problem: message, failed }, '')
      throw new Problem('failed', `${message}\n${howToResume(run.id)}`)
    }
    const result = await run.result()
    out.result({ run: run.id, result }, neutralise(result).trimEnd())
  }
  return withClient({ ...context, out }, toTheEnd, { waitOutOutages: true })
}

async function watch(client: RelayClient, run: RunHandle, out: LiveOutput): Promise<Run> {
  const done = new AbortController()
  const progress = showProgress(run, out)
  const stopWatching = computed(() => client.isRunnerOnline(run.topic.runner)).subscribe((isUp) => {
    if (!isUp) out.note(`${RUNNER_OFFLINE}; the run waits.`)
  })
  const approvals = handleApprovals(client, run, { out, progress, signal: done.signal }).catch(
    (error: unknown) => done.signal.aborted || out.note(messageOf(error)),
  )
  try {
    return await run.ended()
  } finally {
    done.abort()
    stopWatching()
    await approvals
    progress.stop()
  }
}

function explainInterrupt({ id }: RunHandle, out: LiveOutput): () => void {
  const leave = (): void => {
    out.release()
    const follow = `Follow it with \`pharo-relay run show ${shortId(id)} --follow\``
    out.note(
      `\nThe run goes on. ${follow}, or stop it with \`pharo-relay run cancel ${shortId(id)}\`.`,
    )
    process.exit(EXIT_INTERRUPTED)
  }
  process.once('SIGINT', leave)
  return () => process.off('SIGINT', leave)
}
