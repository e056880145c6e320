import { Problem } from '../../protocol/problem.ts'
import type { SettingChanges, SettingView } from '../../protocol/settings.ts'
import type { RelayClient } from '../relay-client.ts'
import { openDesk } from './desk.ts'

/** A runner's global settings, or with `topic`, those of one of its topics. */
export interface SettingsScope {
  readonly runner: string
  readonly topic?: string
}

export function listSettings(
  client: RelayClient,
  { runner, topic }: SettingsScope,
): Promise<SettingView[]> {
  return topic === undefined
    ? client.query(runner, 'globalSettings', {})
    : client.query(runner, 'topicSettings', { topic })
}

/** Makes all the changes or none, and resolves with the settings as they then are. */
export async function changeSettings(
  client: RelayClient,
  { runner, topic }: SettingsScope,
  changes: SettingChanges,
): Promise<SettingView[]> {
  // A change left waiting for the runner would take effect at an unexpected time.
  if (!client.isRunnerOnline(runner)) throw offline('Start it, and try again.')
  const target =
    topic === undefined ? openDesk(client, runner) : client.openTopic({ id: topic, runner })
  const done = new AbortController()
  const lost = client
    .until(() => !client.isRunnerOnline(runner), done.signal)
    .then(() => Promise.reject(offline('Start it, and see whether the change was made.')))
  const name = topic === undefined ? 'changeGlobalSettings' : 'changeTopicSettings'
  try {
    return await Promise.race([target.control(name, { changes }), lost])
  } finally {
    done.abort()
    client.closeTopic(target)
  }
}

function offline(remedy: string): Problem {
  return new Problem('offline', `The runner is offline. ${remedy}`)
}
