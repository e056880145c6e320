import type { RelayClient } from '../../client/relay-client.ts'
import { controlNow, requireRunner } from '../../client/topic/control-now.ts'
import { openDesk } from './runner-topic.ts'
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
  // Opening a desk may create it, which must not be left waiting either.
  requireRunner(client, runner)
  const target =
    topic === undefined ? openDesk(client, runner) : client.openTopic({ id: topic, runner })
  const name = topic === undefined ? 'changeGlobalSettings' : 'changeTopicSettings'
  try {
    return await controlNow(client, target, name, { changes }, signal)
  } finally {
    client.closeTopic(target)
  }
}
