// The wording of a turn's changes and of the history, for the command line and the web app alike.
import type { HistoryLine } from './schema.ts'
import type { ChangesEntry } from './state.ts'

const NAMES_SHOWN = 3

export function describeChanges(entry: ChangesEntry): string {
  const { content, files = [], undone, filesOnly, kept = [], cannotUndo } = entry
  if (cannotUndo !== undefined) return `This turn cannot be undone. ${cannotUndo}`
  const paths = [...content, ...files].flatMap((each) => (each.type === 'diff' ? each.path : []))
  const names = paths.filter((path) => !kept.includes(path)).join(', ')
  const remarks = remarksOn(entry)
  if (!undone && paths.length === 0) return remarks.join(' ')
  const state = undone ? 'Undone' : 'Changed'
  const list = `${state}${filesOnly ? ' in the files only' : ''}: ${names || 'nothing'}`
  return remarks.length > 0 ? `${list}. ${remarks.join(' ')}` : list
}

/** What a reader must know beside the list of changes. */
export function remarksOn({ remark, undone, filesOnly, kept = [] }: ChangesEntry): string[] {
  const remarks = remark && !undone ? [remark] : []
  if (kept.length > 0) remarks.push(`Left unchanged: ${kept.join(', ')}.`)
  if (filesOnly) remarks.push('The image could not be reached. Import once it is back.')
  return remarks
}

/** Such as `Cart>>total in the image`. */
export function describeReplaced({ items, count }: HistoryLine): string {
  const names = [...new Set(items.map(({ name }) => name))]
  const shown = names.slice(0, NAMES_SHOWN)
  const more = count - items.filter(({ name }) => shown.includes(name)).length
  const sides = [...new Set(items.map(({ side }) => `the ${side}`))].join(' and ')
  return `${shown.join(', ')}${more > 0 ? ` and ${more} more` : ''} in ${sides}`
}
