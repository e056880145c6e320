import type { Settings } from '../../settings/index.ts'
import type { Permission, TopicContext } from '../../topics/feature.ts'
import type { Tool } from './tool.ts'

interface Family {
  readonly setting: keyof Settings
  readonly noun: string
  readonly tools: readonly string[]
}

/** The tools that one answer can allow together. Those in no family, such as saving, always ask. */
const FAMILIES: readonly Family[] = [
  {
    setting: 'allowTestTools',
    noun: 'tests',
    tools: [
      'pharo_execute_class_test',
      'pharo_execute_all_class_test',
      'pharo_execute_package_test',
      'pharo_test_changes',
      'run_class_test',
      'run_package_test',
    ],
  },
  {
    setting: 'allowEvaluationTools',
    noun: 'evaluating and debugging',
    tools: ['pharo_eval', 'eval', 'pharo_debug'],
  },
  {
    setting: 'allowChangeTools',
    noun: 'imports and code changes',
    tools: [
      'pharo_import_package',
      'pharo_export_package',
      'import_package',
      'export_package',
      'pharo_create_package',
      'pharo_create_class',
      'pharo_compile_method',
      'pharo_refactor',
    ],
  },
]

/** What the topic's settings say to an agent that asks to call one of our tools. */
export async function permissionFor(
  { name, readOnly }: Tool,
  topic: TopicContext,
): Promise<Permission | undefined> {
  // A settings file that has broken since the turn began allows nothing, and the user is asked.
  const settings = await topic.settings().catch(() => undefined)
  if (!settings) return undefined
  if (readOnly) return settings.allowReadingTools ? { allowed: true } : undefined
  const family = FAMILIES.find(({ tools }) => tools.includes(name))
  if (!family) return undefined
  const { setting, noun } = family
  if (settings[setting]) return { allowed: true, note: `Allowed by the setting for ${noun}` }
  const { recorder } = topic
  return {
    allowed: false,
    option: { id: setting, label: `Allow ${noun} in this topic`, kind: 'allow_always' },
    chosen: () => recorder.setHead({ settings: { ...recorder.head.settings, [setting]: true } }),
  }
}
