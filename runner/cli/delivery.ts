import { setTimeout as pause } from 'node:timers/promises'
import { controlNow } from '../../shared/client/control-now.ts'
import type { Sent } from '../../shared/client/topic/command-sender.ts'
import type { ControlName, ControlParams, ControlResult } from '../../shared/protocol/controls.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { ConnectedTopic } from './connection.ts'

const DELIVERY_MS = 20_000

export const RUNNER_OFFLINE = 'The runner is offline. Start it with `pharo-relay runner`'

/**
 * Waits until the relay has saved a command. It times out because the client itself
 * retries for ever.
 */
export async function accepted(sent: Sent): Promise<void> {
  const timeout = pause(DELIVERY_MS, undefined, { ref: false }).then(() => {
    throw new Problem('offline', 'The relay has not saved it. Check its storage and its quota.')
  })
  await Promise.race([sent.accepted, timeout])
}

/** True once the runner has handled a command. False if the runner is offline and it is queued. */
export async function handledByRunner(
  { client, topic }: ConnectedTopic,
  sent: Sent,
): Promise<boolean> {
  await accepted(sent)
  return Promise.race([
    sent.settled.then(() => true),
    client.until(() => !client.isRunnerOnline(topic.runner)).then(() => false),
  ])
}

/** Runs a control on the runner now. Fails if the runner is offline. */
export function control<Name extends ControlName>(
  { client, topic }: ConnectedTopic,
  name: Name,
  params: ControlParams<Name>,
): Promise<ControlResult<Name>> {
  return controlNow(client, topic, name, params)
}
