// An agent that goes past whichever limit its prompt names, and otherwise says "fine".
import { once } from 'node:events'
import { createInterface } from 'node:readline'

const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`
const update = (fields) =>
  line({ method: 'session/update', params: { sessionId: 's', update: fields } })
const say = (text) =>
  update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
const option = (n, name = 'Yes') => ({ optionId: `o${n}`, name, kind: 'allow_once' })
const MEBIBYTE = 'x'.repeat(1024 * 1024)
const answers = new Map()

async function write(stream, text) {
  if (!stream.write(text)) await once(stream, 'drain')
}

function ask(options) {
  const id = `ask${answers.size}`
  const params = { sessionId: 's', toolCall: { toolCallId: id, title: 'May I' }, options }
  process.stdout.write(line({ id, method: 'session/request_permission', params }))
  return new Promise((resolve) => answers.set(id, resolve))
}

const DEEDS = {
  async endlessLine() {
    for (;;) await write(process.stdout, MEBIBYTE)
  },
  async stderr() {
    for (let n = 0; n < 300; n++) await write(process.stderr, MEBIBYTE)
  },
  deepInput() {
    const call = update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Deep', rawInput: 0 })
    const deep = '['.repeat(100_000) + ']'.repeat(100_000)
    return write(process.stdout, call.replace('"rawInput":0', `"rawInput":${deep}`))
  },
  longLabel: () => ask([option(1, MEBIBYTE.repeat(2))]),
  manyOptions: () => ask(Array.from({ length: 50_000 }, (_, n) => option(n))),
  manyQuestions: () => Promise.race(Array.from({ length: 520 }, () => ask([option(1)]))),
}

const RESULTS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  'session/new': () => ({ sessionId: 's' }),
  async 'session/prompt'({ prompt }) {
    await DEEDS[prompt.at(-1).text]?.()
    await write(process.stdout, say('fine'))
    return { stopReason: 'end_turn' }
  },
}

createInterface({ input: process.stdin }).on('line', async (text) => {
  const { id, method, params } = JSON.parse(text)
  if (!method) answers.get(id)?.()
  else if (id !== undefined) {
    process.stdout.write(line({ id, result: (await RESULTS[method]?.(params)) ?? {} }))
  }
})
