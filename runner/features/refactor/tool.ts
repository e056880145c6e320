import * as z from 'zod/mini'
import { ACTION_NAMES } from '../../../shared/features/refactor/actions.ts'
import type { RefactoringPreview } from '../../../shared/features/refactor/index.ts'
import { described, type Tool, text, tool } from '../mcp/index.ts'
import type { TopicSync } from '../sync/index.ts'
import { applyRefactoring, previewRefactoring } from './refactor.ts'

const DESCRIPTION = `Refactor with Pharo's engine. It changes the image and the Tonel files together, within this topic's packages, and answers the diff. Import your edits first. The actions, with their fields:
renameClass: newName.
renameMethod: selector, newName.
renameVariable: variable, newName; and selector for an argument or a temporary.
extractMethod: selector, code, newName.
inlineMethod: selector, to inline it into its senders; or selector and code, to inline that one send in it.
moveMethod: selector, target; and variable (perhaps newName) to move it to the object in that variable and forward to it.
pushUp, pushDown: selector or variable.
addParameter: selector, newName, variable, code (what senders pass). It comes last.
removeParameter: selector, variable.`

const optional = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  described(description, z.optional(z.string()))

export function refactorTool(topicSync: Promise<TopicSync>): Tool {
  return tool({
    name: 'pharo_refactor',
    description: DESCRIPTION,
    input: {
      action: z.enum(ACTION_NAMES),
      className: text('Such as Foo, or Foo class'),
      selector: optional('A method of that class'),
      variable: optional('The name of a variable or parameter'),
      newName: optional('The new name, or the whole new selector'),
      code: optional("Smalltalk. To extract or inline, copy it exactly from the method's source"),
      target: optional('The class to move to, such as Bar or Foo class'),
      preview: described('True to see the diff and change nothing', z.optional(z.boolean())),
      confirm: optional("A preview's fingerprint, to go ahead despite its warnings"),
    },
    async run({ preview: onlyPreview, confirm, ...refactoring }, { image, signal }) {
      await image()
      const parts = await topicSync
      const sync = await parts.folder()
      return sync.inTurn(async () => {
        await sync.reclaim(parts.topic.card().packages)
        const preview = await previewRefactoring(parts, refactoring)
        const { fingerprint, count, warnings } = preview
        const amount = `${count} definition${count === 1 ? '' : 's'}`
        if (onlyPreview || (warnings.length > 0 && !confirm)) {
          const next = `To go ahead, call again with confirm: "${fingerprint}".`
          return report(`Preview of ${amount}. Nothing was changed. ${next}`, preview)
        }
        await applyRefactoring(parts, refactoring, confirm || fingerprint, signal)
        const done = `Refactored ${amount}, in the image and the files.`
        return report(`${done} Read those files again before you edit them.`, preview)
      }, signal)
    },
  })
}

function report(heading: string, { warnings, diffs, count }: RefactoringPreview): string {
  return [
    heading,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...diffs.map(({ name, diff }) => `${name}\n${diff}`),
    ...(count > diffs.length ? [`And ${count - diffs.length} more.`] : []),
  ].join('\n')
}
