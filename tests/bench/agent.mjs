// The one ACP agent behind every contender. Its prompt is a Task (see workload.ts), and it stamps
// what it sends with the system's monotonic clock, which all processes share.
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const sessionId = `bench-${process.pid}`
const OPTIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]
const OUTPUT = 'printOn: aStream\n\tsuper printOn: aStream.\n\taStream nextPutAll: name\n'.repeat(3)
/** Lets the last step's writes end, so that each figure starts from rest. */
const THINK_MS = 40

const now = () => Number(process.hrtime.bigint()) / 1e6
const stamp = (name, time = now()) => `[${name} ${time.toFixed(3)}]`
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (update) => send({ method: 'session/update', params: { sessionId, update } })
const say = (text) =>
  update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })

let calls = 0
let answered

const tasks = {
  async ask(_, promptedAt) {
    await sleep(THINK_MS)
    const toolCallId = `call-${++calls}`
    const answer = new Promise((resolve) => {
      answered = resolve
    })
    const toolCall = { toolCallId, title: stamp('request'), kind: 'execute', rawInput: 'make' }
    const params = { sessionId, toolCall, options: OPTIONS }
    send({ id: toolCallId, method: 'session/request_permission', params })
    const answeredAt = await answer
    await sleep(THINK_MS)
    say(stamp('prompt', promptedAt) + stamp('answer', answeredAt))
  },

  async stream({ chunks, perSecond }) {
    const start = now() + THINK_MS
    for (let index = 0; index < chunks; index++) {
      await sleep(start + (index * 1000) / perSecond - now())
      say(stamp('chunk'))
    }
  },

  async tools({ count }) {
    for (let index = 0; index < count; index++) {
      const toolCallId = `call-${++calls}`
      const path = `src/Shop/Item${index}.class.st`
      const call = { toolCallId, title: `Read ${path}`, kind: 'read', rawInput: { path } }
      update({ sessionUpdate: 'tool_call', ...call, status: 'in_progress' })
      const content = [{ type: 'content', content: { type: 'text', text: OUTPUT } }]
      if (
        !update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', content })
      ) {
        await once(process.stdout, 'drain')
      }
    }
  },
}

async function reply({ method, params }, at) {
  if (method === 'initialize') return { protocolVersion: 1, agentCapabilities: {}, authMethods: [] }
  if (method === 'session/new') {
    setImmediate(update, { sessionUpdate: 'available_commands_update', availableCommands: [] })
    return { sessionId }
  }
  if (method !== 'session/prompt') return {}
  // A contender may put instructions of its own around the prompt.
  const [json] = /\{"do":.*?\}/.exec(params.prompt.map(({ text }) => text).join('\n'))
  const task = JSON.parse(json)
  await tasks[task.do](task, at)
  return { stopReason: 'end_turn' }
}

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const at = now()
    const message = JSON.parse(line)
    if (!message.method) answered(at)
    else if ('id' in message) send({ id: message.id, result: await reply(message, at) })
  })
  .on('close', () => process.exit())
