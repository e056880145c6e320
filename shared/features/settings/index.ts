import * as z from 'zod/mini'
import { SettingChanges, SettingView } from './schema.ts'

const Change = { params: z.object({ changes: SettingChanges }), result: z.array(SettingView) }

export const settingsProtocol = {
  controls: {
    /** Sent to the runner topic. */
    changeGlobalSettings: Change,
    changeTopicSettings: Change,
  },
  queries: {
    globalSettings: { params: z.object({}), result: z.array(SettingView) },
    topicSettings: { params: z.object({ topic: z.string() }), result: z.array(SettingView) },
  },
}
