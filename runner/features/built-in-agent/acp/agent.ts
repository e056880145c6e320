import type { ContentBlock } from '@agentclientprotocol/sdk/unstable'
import { agent, RequestError, type Stream } from '@agentclientprotocol/sdk/unstable'
import * as z from 'zod/mini'
import { isProblem, messageOf, parseOrRefuse } from '../../../../shared/protocol/problem.ts'
import {
  CONTEXT_METHOD,
  ContextParams,
  INPUT_METHOD,
  INSPECTION_META,
  InputParams,
} from '../../../agents/inspection.ts'
import type { Request } from '../core/history.ts'
import type { AgentDeps } from './deps.ts'
import { contextReport, inputPage } from './inspection.ts'
import { Sessions } from './sessions.ts'
import { takeTurn } from './turn.ts'
import { replayOf } from './updates.ts'

const AUTH_REQUIRED = -32000
const INTERNAL_ERROR = -32603

const ForkMeta = z.nullish(
  z.object({
    pharoRelay: z.optional(
      z.object({ exchanges: z.optional(z.int()), turns: z.optional(z.array(z.string())) }),
    ),
  }),
)
const PromptMeta = z.nullish(
  z.object({ pharoRelay: z.optional(z.object({ turn: z.optional(z.string()) })) }),
)

/** Serves one client. Resolves when it has disconnected and its turns have ended. */
export async function serveAgent(deps: AgentDeps, stream: Stream): Promise<void> {
  const sessions = new Sessions(deps)
  const connection = agent({ name: 'pharo-relay' })
    .onRequest('initialize', () => ({
      protocolVersion: 1,
      agentCapabilities: {
        _meta: { [INSPECTION_META]: true },
        loadSession: true,
        promptCapabilities: { embeddedContext: true, image: true },
        sessionCapabilities: {
          resume: {},
          fork: { _meta: { pharoRelay: { turns: true } } },
          close: {},
        },
      },
    }))
    .onRequest('session/new', ({ client, params }) =>
      plainly(() => sessions.create(client, params.cwd)),
    )
    .onRequest('session/resume', ({ client, params }) =>
      plainly(() => sessions.resume(client, params.sessionId, params.cwd)),
    )
    .onRequest('session/load', ({ client, params: { sessionId, cwd } }) =>
      plainly(async () => {
        const opened = await sessions.resume(client, sessionId, cwd)
        for (const update of replayOf(sessions.settled(sessionId), deps.tools)) {
          await client.notify('session/update', { sessionId, update })
        }
        return opened
      }),
    )
    .onRequest('session/fork', ({ client, params: { sessionId, cwd, _meta } }) =>
      plainly(() => {
        const point = parseOrRefuse(ForkMeta, _meta, '_meta')?.pharoRelay ?? {}
        return sessions.fork(client, sessionId, cwd, point)
      }),
    )
    .onRequest('session/close', ({ params }) => sessions.close(params.sessionId))
    .onRequest('session/set_mode', ({ params: { sessionId, modeId } }) =>
      plainly(() => sessions.get(sessionId).choose('mode', modeId)),
    )
    .onRequest('session/set_config_option', ({ params: { sessionId, configId, value } }) =>
      plainly(() => {
        const session = sessions.get(sessionId)
        session.choose(configId, value)
        return { configOptions: session.options }
      }),
    )
    .onRequest('session/prompt', ({ params: { sessionId, prompt, _meta } }) =>
      plainly(() => {
        const session = sessions.get(sessionId)
        const turn = parseOrRefuse(PromptMeta, _meta, '_meta')?.pharoRelay?.turn
        const request = { ...readPrompt(prompt), turn }
        return session.run((signal) => takeTurn(deps, session, request, signal))
      }),
    )
    .onRequest(INPUT_METHOD, InputParams, ({ params: { sessionId, point, offset } }) =>
      plainly(() => inputPage(sessions.read(sessionId).history, point, offset)),
    )
    .onRequest(CONTEXT_METHOD, ContextParams, ({ params: { sessionId } }) =>
      plainly(() => contextReport(sessions.read(sessionId).history)),
    )
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId).cancel())
    .connect(stream)
  await connection.closed.finally(() => sessions.closeAll())
}

/** Clients show an error's message, which the SDK would make "Internal error". */
async function plainly<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    const code = isProblem(error, 'unauthorized') ? AUTH_REQUIRED : INTERNAL_ERROR
    throw new RequestError(code, messageOf(error))
  }
}

/** A prompt as the model reads it, with what it mentions set apart from what was typed. */
function readPrompt(blocks: readonly ContentBlock[]): Request {
  const texts = blocks.filter(({ type }) => type !== 'image').map(textOf)
  const pictures = blocks
    .filter((block) => block.type === 'image')
    .map(({ mimeType, data }) => ({ mimeType, base64: data }))
  return { text: texts.join('\n\n'), ...(pictures.length > 0 && { pictures }) }
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text
    case 'resource': {
      const { resource } = block
      if (!('text' in resource)) return `[Attached, and not readable as text: ${resource.uri}]`
      return `<resource uri=${JSON.stringify(resource.uri)}>\n${resource.text}\n</resource>`
    }
    case 'resource_link':
      return `[Attached: ${block.uri}]`
    default:
      return `[Attached, and not readable as text: ${block.type}]`
  }
}
