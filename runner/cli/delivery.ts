import { setTimeout as pause } from 'node:timers/promises'
import { controlNow } from '../../shared/client/control-now.ts'
import type { Sent } from '../../shared/client/topic/command-sender.ts'
import type { ControlName, ControlParams, ControlResult } from '../../shared/protocol/controls.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { OpenTopic } from './connection.ts'

const DELIVERY_MS = 20_000

export const RUNNER_OFFLINE = 'The runner is offline. Start it with `pharo-relay runner`'

/** Waits until the relay has saved a command. A relay that cannot save is retried for ever. */
export async function accepted(sent: Sent): Promise<void> {
  const timeout = pause(DELIVERY_MS, undefined, { ref: false }).then(() => {
    throw new Problem('offline', 'The relay has not saved it. Check its storage and its quota.')
  })
  await Promise.race([sent.accepted, timeout])
}

/** True once the runner has obeyed a command; false if it waits at the relay for the runner. */
export async function obeyed({ client, topic }: OpenTopic, sent: Sent): Promise<boolean> {
  await accepted(sent)
  return Promise.race([
    sent.settled.then(() => true),
    client.until(() => !client.isRunnerOnline(topic.runner)).then(() => false),
  ])
}

/** Has the runner do something now, or fails. */
export function control<Name extends ControlName>(
  { client, topic }: OpenTopic,
  name: Name,
  params: ControlParams<Name>,
): Promise<ControlResult<Name>> {
  return controlNow(client, topic, name, params)
}
