// An ACP agent that notes all it is asked and told in a file, which is the soak's evidence. Neither
// it nor its child leaves when its input closes, so only the runner's care keeps them from staying.
import { spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const OPTIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]
let sessionId = `soak-${process.pid}`
const awaited = new Map()
let current = {}

const note = (fact) => appendFileSync(process.argv[2], `${JSON.stringify(fact)}\n`)
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const show = (update) => send({ method: 'session/update', params: { sessionId, update } })

async function ask(title) {
  const params = { sessionId, toolCall: { toolCallId: title, title }, options: OPTIONS }
  send({ id: title, method: 'session/request_permission', params })
  const { outcome } = await new Promise((resolve) => awaited.set(title, resolve))
  awaited.delete(title)
  if (outcome.optionId) note({ fact: 'answered', title, option: outcome.optionId })
}

async function work({ tag, asks, lines }) {
  const turn = {}
  current = turn
  note({ fact: 'ran', tag, pid: process.pid })
  let said = ''
  for (let line = 0; line < lines && !turn.cancelled; line++) {
    const text = `${tag} line ${line} ${'é·'.repeat(300)}\n`
    show({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
    said += text
    if (line === 1) await Promise.all(asks.map(ask))
    await sleep(4)
  }
  if (turn.cancelled) return { stopReason: 'cancelled' }
  show({ sessionUpdate: 'tool_call', toolCallId: tag, title: tag, status: 'completed' })
  note({ fact: 'finished', tag, said })
  return { stopReason: 'end_turn' }
}

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { sessionCapabilities: { resume: {} } },
  }),
  'session/new': () => ({ sessionId }),
  'session/resume'(params) {
    sessionId = params.sessionId
    return {}
  },
  'session/prompt': ({ prompt }) => work(JSON.parse(/\{"tag".*\}/.exec(prompt.at(-1).text)[0])),
}

async function receive({ id, method, params, result }) {
  if (!method) awaited.get(id)?.(result)
  else if (method === 'session/cancel') current.cancelled = true
  else if (method in METHODS) send({ id, result: await METHODS[method](params) })
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } })
}

spawn('sleep', ['3600'], { detached: true, stdio: 'ignore' })
process.stdout.on('error', () => {})
createInterface({ input: process.stdin }).on('line', (line) => receive(JSON.parse(line)))
