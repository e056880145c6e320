import { Problem } from '../../protocol/problem.ts'
import type { Refactoring } from './index.ts'

export type Field = Exclude<keyof Refactoring, 'action' | 'className'>

interface Action {
  readonly needs: readonly Field[]
  readonly takes?: readonly Field[]
}

/** The fields that each refactoring needs, and those that it may also take. */
const ACTIONS = {
  renameClass: { needs: ['newName'] },
  renameMethod: { needs: ['selector', 'newName'] },
  renameVariable: { needs: ['variable', 'newName'], takes: ['selector'] },
  extractMethod: { needs: ['selector', 'code', 'newName'] },
  inlineMethod: { needs: ['selector'], takes: ['code'] },
  moveMethod: { needs: ['selector', 'target'], takes: ['variable', 'newName'] },
  pushUp: { needs: [], takes: ['selector', 'variable'] },
  pushDown: { needs: [], takes: ['selector', 'variable'] },
  addParameter: { needs: ['selector', 'newName', 'variable', 'code'] },
  removeParameter: { needs: ['selector', 'variable'] },
} as const satisfies Record<string, Action>

export type ActionName = keyof typeof ACTIONS
export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[]

const FIELDS: readonly Field[] = ['selector', 'variable', 'newName', 'code', 'target']

/** The refactoring without its blank fields. Throws if one is missing, or would be ignored. */
export function checkRefactoring(given: Refactoring): Refactoring {
  const action = ACTION_NAMES.find((name) => name === given.action)
  if (!action) {
    throw invalid(`There is no refactoring ${given.action}. Use ${ACTION_NAMES.join(', ')}.`)
  }
  const { needs, takes = [] }: Action = ACTIONS[action]
  const checked: Refactoring = { action, className: given.className.trim() }
  for (const field of FIELDS) {
    const typed = given[field]?.trim()
    const value = field === 'code' ? typed : typed?.replace(/^#/, '')
    if (!value && needs.includes(field)) throw invalid(`${action} needs ${needs.join(', ')}.`)
    if (!value) continue
    if (![...needs, ...takes].includes(field)) throw invalid(`${action} takes no ${field}.`)
    checked[field] = value
  }
  if (action.startsWith('push') && !checked.selector === !checked.variable) {
    throw invalid(`${action} needs either a selector or a variable.`)
  }
  if (action === 'moveMethod' && checked.newName && !checked.variable) {
    throw invalid('A method gets a new selector only when it moves through a variable.')
  }
  return checked
}

function invalid(message: string): Problem {
  return new Problem('invalid', message)
}
