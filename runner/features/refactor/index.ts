import { defineFeature } from '../../core/feature.ts'
import { mcp } from '../mcp/index.ts'
import { sync, tellAgent } from '../sync/index.ts'
import { undo } from '../undo/index.ts'
import { applyRefactoring, previewRefactoring } from './refactor.ts'

/** Pharo's refactorings, for devices and agents. */
export const refactor = defineFeature({
  name: 'refactor',
  needs: { sync, undo, mcp },
  start: (_, { sync, undo, mcp }) => {
    mcp.addTools(async (owner) => {
      const { refactorTool } = await import('./tool.ts')
      return [refactorTool(owner.then(({ topic, binding }) => sync.partsOf(topic, binding)))]
    })
    return {
      forTopic(topic, binding) {
        const parts = sync.partsOf(topic, binding)
        return {
          queries: { previewRefactoring: (params) => previewRefactoring(parts, params) },
          controls: {
            refactor: ({ fingerprint, ...refactoring }) =>
              topic.whileIdle('refactor', async () => {
                await binding.use()
                const names = await undo.asTurn(topic, () =>
                  applyRefactoring(parts, refactoring, fingerprint),
                )
                tellAgent(topic, 'The user refactored these, in the image and the files', names)
                return names.length
              }),
          },
        }
      },
    }
  },
})
