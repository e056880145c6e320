import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { type ReadonlySignal, signal } from '@preact/signals-core'
import type { SettingChanges } from '../../../shared/features/settings/schema.ts'
import type { RunnerCard } from '../../../shared/protocol/runner-card.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { checkChanges } from '../../settings/changes.ts'
import { readSettings, SETTINGS_FILE } from '../../settings/index.ts'
import { viewSettings } from '../../settings/views.ts'
import { writeSettings } from '../../settings/write.ts'
import type { QueryHandlers, TopicContext, TopicFeature } from '../../topics/feature.ts'

const WATCH_MS = 1000

export interface SettingsHub {
  /** Renewed at each change of the file, which also has the runner list its agents again. */
  readonly news: ReadonlySignal<Partial<RunnerCard>>
  readonly queries: QueryHandlers
  readonly deskFeature: TopicFeature
  feature(topic: TopicContext): TopicFeature
  close(): void
}

/** Lets devices read and change the root's settings, and each topic's. */
export function createSettingsHub(root: string): SettingsHub {
  const path = join(root, SETTINGS_FILE)
  const news = signal<Partial<RunnerCard>>({})
  const readings = new Serial()
  const refresh = (): Promise<void> =>
    readings
      .run(async () => {
        const { maxAttachmentSize, goalChecks } = await readSettings(root)
        news.value = { maxAttachmentSize, goalChecks: Object.keys(goalChecks) }
      })
      // Whatever next needs a setting reports the broken file to the one who asked.
      .catch(() => {})
  void refresh()
  // Polling follows a file that is missing, linked, or replaced by an editor.
  watchFile(path, { interval: WATCH_MS, persistent: false }, refresh)
  return {
    news,
    queries: { globalSettings: () => viewSettings(root, 'global') },
    deskFeature: {
      controls: {
        async changeGlobalSettings({ changes }) {
          await writeSettings(root, checkChanges(changes, 'global'))
          await refresh()
          return viewSettings(root, 'global')
        },
      },
    },
    feature: (topic) => topicFeature(root, topic),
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
