import { chatCompletionsApi } from './real-agents/chat-completions-api.ts'
import { ScriptedModel } from './real-agents/model.ts'

/**
 * A model for the built-in agent. Every request for a reply takes the next one queued, also a
 * request for a summary. It lists one model, `m1`, until `model.listing` is set otherwise.
 *
 *     const { model, baseUrl } = await startModelServer()
 *     model.reply({ tool: evaluate('6 factorial') }, { text: ['It is ', '720.'] })
 *     // pharo-relay agent --base-url ${baseUrl} --model m1; at the end, model.stop()
 */
export async function startModelServer(format = chatCompletionsApi) {
  const model = new ScriptedModel({
    ...format,
    isStep: (path, body) => path.startsWith('/v1/') && 'model' in body,
  })
  model.listing = { object: 'list', data: [{ id: 'm1', object: 'model' }] }
  return { model, baseUrl: `${await model.start()}/v1` }
}

export const evaluate = (source: string) => ({ name: 'evaluate', input: { source } })
