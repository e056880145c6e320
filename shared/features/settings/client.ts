import { controlNow, requireRunner } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import { openRunnerTopic } from '../../client/runner-topic.ts'
import type { SettingChanges, SettingView } from './schema.ts'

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
  signal?: AbortSignal,
): Promise<SettingView[]> {
  // Checked first: opening the runner topic may send a command, which must not be left queued.
  requireRunner(client, runner)
  const target =
    topic === undefined ? openRunnerTopic(client, runner) : client.openTopic({ id: topic, runner })
  const name = topic === undefined ? 'changeGlobalSettings' : 'changeTopicSettings'
  try {
    return await controlNow(client, target, name, { changes }, signal)
  } finally {
    client.closeTopic(target)
  }
}
