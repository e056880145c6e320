import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { signal } from '@preact/signals-core'
import type { SettingChanges } from '../../../shared/features/settings/schema.ts'
import { RUNNER_TOPIC } from '../../../shared/protocol/kinds.ts'
import type { RunnerCard } from '../../../shared/protocol/runner-card.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { defineFeature, type RunnerHooks } from '../../core/feature.ts'
import { checkChanges } from '../../settings/changes.ts'
import { readSettings, SETTINGS_FILE } from '../../settings/index.ts'
import { viewSettings } from '../../settings/views.ts'
import { writeSettings } from '../../settings/write.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

const WATCH_MS = 1000

/** Lets devices read and change the root's settings, and each topic's. */
export const settings = defineFeature({
  name: 'settings',
  start: ({ root }) => watchSettings(root),
})

function watchSettings(root: string): RunnerHooks {
  const path = join(root, SETTINGS_FILE)
  // Each change of the file renews this, which also makes the runner list its agents again.
  const card = signal<Partial<RunnerCard>>({})
  const readings = new Serial()
  const refresh = (): Promise<void> =>
    readings
      .run(async () => {
        const { maxAttachmentSize, goalChecks } = await readSettings(root)
        card.value = { maxAttachmentSize, goalChecks: Object.keys(goalChecks) }
      })
      // A broken file is reported by the next request that needs a setting.
      .catch(() => {})
  void refresh()
  // Polling follows a file that is missing, linked, or replaced by an editor.
  watchFile(path, { interval: WATCH_MS, persistent: false }, refresh)
  return {
    card,
    queries: { globalSettings: () => viewSettings(root, 'global') },
    hidden: {
      kind: RUNNER_TOPIC,
      forTopic: () => ({
        controls: {
          async changeGlobalSettings({ changes }) {
            await writeSettings(root, checkChanges(changes, 'global'))
            await refresh()
            return viewSettings(root, 'global')
          },
        },
      }),
    },
    forTopic: (topic) => topicFeature(root, topic),
    close: () => unwatchFile(path, refresh),
  }
}

function topicFeature(root: string, { recorder }: TopicContext): TopicFeature {
  const view = (): ReturnType<typeof viewSettings> =>
    viewSettings(root, 'topic', recorder.head.settings)
  function override(changes: SettingChanges): void {
    const merged = {
      ...recorder.head.settings,
      ...Object.fromEntries(checkChanges(changes, 'topic')),
    }
    const kept = Object.entries(merged).filter(([, value]) => value !== undefined)
    recorder.setHead({ settings: Object.fromEntries(kept) })
  }
  return {
    created: ({ settings }) => settings && override(settings),
    queries: { topicSettings: view },
    controls: {
      async changeTopicSettings({ changes }) {
        // A broken file would fail the answer, so it must fail before the change.
        await readSettings(root)
        override(changes)
        return view()
      },
    },
  }
}
