import type { SettingView } from '../../../shared/features/settings/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import type { Context } from '../../cli/action.ts'
import { table } from '../../cli/terminal/table.ts'
import { neutralise } from '../../cli/terminal/text.ts'
import { unknownSetting } from '../../settings/changes.ts'
import { accessSettings, type SettingsOptions } from './access.ts'

export async function showSettings(context: Context, options: SettingsOptions): Promise<void> {
  const { dim, bold } = context.out.paint
  const views = await accessSettings(context, options)
  const rows = views.map(({ key, value, source, description }) => {
    const shown = value === undefined ? '(hidden)' : excerpt(asJson(value), 24)
    const set = source === 'default' ? [shown, dim(source)] : [bold(shown), source]
    return [neutralise(key), ...set, dim(neutralise(description))]
  })
  context.out.results(views, table([['KEY', 'VALUE', 'FROM', 'MEANING'].map(dim), ...rows]))
}

export async function get(context: Context, key: string, options: SettingsOptions): Promise<void> {
  const view = find(await accessSettings(context, options), key)
  const { value } = view
  if (value === undefined) {
    const remedy = "Ask on the runner's machine, without --topic or --runner."
    throw new Problem('invalid', `"${key}" is not sent to devices. ${remedy}`)
  }
  context.out.result(view, typeof value === 'string' ? neutralise(value) : asJson(value))
}

export async function set(
  context: Context,
  key: string,
  value: string | null,
  options: SettingsOptions,
): Promise<void> {
  const view = find(await accessSettings(context, options, { [key]: value }), key)
  context.out.result(view, `${key} is ${asJson(view.value)} (${view.source}).`)
}

export function unset(context: Context, key: string, options: SettingsOptions): Promise<void> {
  return set(context, key, null, options)
}

function find(views: readonly SettingView[], key: string): SettingView {
  const view = views.find((each) => each.key === key)
  if (view) return view
  const known = views.map((each) => each.key)
  throw unknownSetting(key, known)
}

function asJson(value: unknown): string {
  return neutralise(JSON.stringify(value))
}
