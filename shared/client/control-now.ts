import type { ControlName, ControlParams, ControlResult } from '../protocol/controls.ts'
import { Problem } from '../protocol/problem.ts'
import type { RelayClient } from './relay-client.ts'
import type { TopicClient } from './topic/topic-client.ts'
import { revokedRunner } from './workspace/revoked-runner.ts'

/**
 * Runs a control now or not at all, since a queued one would take effect at an unexpected time. The
 * command is withdrawn if `signal` aborts or the runner goes offline before it answers.
 */
export async function controlNow<Name extends ControlName>(
  client: RelayClient,
  topic: TopicClient,
  name: Name,
  params: ControlParams<Name>,
  signal?: AbortSignal,
): Promise<ControlResult<Name>> {
  signal?.throwIfAborted()
  requireRunner(client, topic.runner)
  const wanted = new AbortController()
  const giveUp = (): void => wanted.abort(signal?.reason)
  signal?.addEventListener('abort', giveUp)
  const stopWatching = client.runners.subscribe(() => {
    if (client.isRunnerOnline(topic.runner)) return
    wanted.abort(runnerOffline('see whether this was done'))
  })
  try {
    return await topic.control(name, params, wanted.signal)
  } finally {
    stopWatching()
    signal?.removeEventListener('abort', giveUp)
  }
}

export function requireRunner(client: RelayClient, runner: string): void {
  if (client.isRunnerRevoked(runner)) throw revokedRunner()
  if (!client.isRunnerOnline(runner)) throw runnerOffline('try again')
}

export function runnerOffline(next: string): Problem {
  const remedy = `Start it with \`pharo-relay runner\`, and ${next}.`
  return new Problem('offline', `The runner is offline. ${remedy}`)
}
