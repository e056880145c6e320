import { join } from 'node:path'
import { Membership } from '../../../shared/client/device/membership.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { findRunner } from '../../../shared/client/workspace/find-runner.ts'
import { findTopic } from '../../../shared/client/workspace/find-topic.ts'
import {
  changeSettings,
  listSettings,
  type SettingsScope,
} from '../../../shared/features/settings/client.ts'
import type { SettingChanges, SettingView } from '../../../shared/features/settings/schema.ts'
import type { Context } from '../../cli/action.ts'
import { withClient } from '../../cli/connection.ts'
import { openHome } from '../../cli/device.ts'
import { findRoot, lastRoot } from '../../cli/root.ts'
import type { Home } from '../../home/home.ts'
import { nodePlatform } from '../../home/platform.ts'
import { loadHosting } from '../../hosting/serve/hosting.ts'
import { checkChanges } from '../../settings/changes.ts'
import { SETTINGS_FILE } from '../../settings/index.ts'
import { viewSettings } from '../../settings/views.ts'
import { writeSettings } from '../../settings/write.ts'

export interface SettingsOptions {
  readonly topic?: string
  readonly runner?: string
  readonly root?: string
}

/**
 * Applies any changes and returns the settings, using the local file if there is one, else
 * the relay.
 */
export async function accessSettings(
  context: Context,
  options: SettingsOptions,
  changes?: SettingChanges,
): Promise<SettingView[]> {
  const home = await openHome(context)
  if (options.topic || options.runner || (!options.root && (await hasNoOwnRunner(home)))) {
    return withClient(context, (client) => {
      const scope = scopeOf(client, options)
      return changes ? changeSettings(client, scope, changes) : listSettings(client, scope)
    })
  }
  const root = await findRoot(home, options)
  if (changes) {
    await writeSettings(root, checkChanges(changes, 'machine'))
    if (!context.out.json) context.out.note(`Saved in ${join(root, SETTINGS_FILE)}.`)
  }
  return viewSettings(root, 'machine')
}

/** True for a home that has joined another's relay, and has never run a runner. */
async function hasNoOwnRunner(home: Home): Promise<boolean> {
  if ((await lastRoot(home)) || (await loadHosting(home))) return false
  return (await Membership.load(nodePlatform(home))) !== undefined
}

function scopeOf(client: RelayClient, { topic, runner: wanted }: SettingsOptions): SettingsScope {
  if (topic) {
    const { id, runner } = findTopic(client.allTopics.peek(), topic)
    return { runner, topic: id }
  }
  return { runner: findRunner(client.runners.peek(), wanted).id }
}
