import type { ActionName, Field } from '../../../shared/features/refactor/actions.ts'

export interface FormField {
  readonly name: Field
  readonly label: string
  readonly hint?: string
  readonly isOptional?: boolean
}

export interface RefactoringForm {
  readonly action: ActionName
  readonly label: string
  readonly fields: readonly FormField[]
}

const VARIABLE: FormField = { name: 'variable', label: 'Variable' }
const NEW_NAME: FormField = { name: 'newName', label: 'New name' }
const NEW_SELECTOR: FormField = { name: 'newName', label: 'New selector' }
const PARAMETER: FormField = { name: 'variable', label: 'Parameter' }
const TARGET: FormField = { name: 'target', label: 'To class', hint: 'Such as Pen, or Pen class.' }
const FROM_SOURCE = 'Select it in the source, or type it.'

export const CLASS_FORMS = [
  { action: 'renameClass', label: 'Rename class', fields: [NEW_NAME] },
  { action: 'renameVariable', label: 'Rename variable', fields: [VARIABLE, NEW_NAME] },
  { action: 'pushUp', label: 'Push variable up', fields: [VARIABLE] },
  { action: 'pushDown', label: 'Push variable down', fields: [VARIABLE] },
] as const satisfies RefactoringForm[]

export const METHOD_FORMS = [
  { action: 'renameMethod', label: 'Rename method', fields: [NEW_SELECTOR] },
  { action: 'renameVariable', label: 'Rename variable', fields: [VARIABLE, NEW_NAME] },
  {
    action: 'extractMethod',
    label: 'Extract method',
    fields: [{ name: 'code', label: 'Code to extract', hint: FROM_SOURCE }, NEW_SELECTOR],
  },
  { action: 'inlineMethod', label: 'Inline into its senders', fields: [] },
  {
    action: 'inlineMethod',
    label: 'Inline a send',
    fields: [{ name: 'code', label: 'Send to inline', hint: FROM_SOURCE }],
  },
  { action: 'moveMethod', label: 'Move to a class', fields: [TARGET] },
  {
    action: 'moveMethod',
    label: 'Move through a variable',
    fields: [
      { ...VARIABLE, hint: 'The method will forward to the object in it.' },
      TARGET,
      { ...NEW_SELECTOR, hint: 'Leave it empty to keep the selector.', isOptional: true },
    ],
  },
  { action: 'pushUp', label: 'Push up', fields: [] },
  { action: 'pushDown', label: 'Push down', fields: [] },
  {
    action: 'addParameter',
    label: 'Add parameter',
    fields: [
      { ...NEW_SELECTOR, hint: 'The new parameter comes last.' },
      PARAMETER,
      { name: 'code', label: 'What senders pass' },
    ],
  },
  { action: 'removeParameter', label: 'Remove parameter', fields: [PARAMETER] },
] as const satisfies RefactoringForm[]
