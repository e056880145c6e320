// An ACP agent that takes the steps in its prompt: see scripted-agent.ts. It speaks the wire
// format by hand, so that it starts fast and can misbehave in ways that the SDK would prevent.
import { spawn } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

/** Replies to give in place of the usual, by method. Null is never to answer, and 'exit' to die. */
const overrides = JSON.parse(process.env.SCRIPTED_REPLIES ?? '{}')
/** The names of the commands that it announces, just after it has opened a session. */
const commands = JSON.parse(process.env.SCRIPTED_COMMANDS ?? '[]')
/** The ids of its auth methods. It refuses `before` until the last of them has been used. */
const auth = JSON.parse(process.env.SCRIPTED_AUTH ?? '{"methods":[]}')
/** It replays its history this long after it has answered session/load. */
const lateHistoryMs = Number(process.env.SCRIPTED_LATE_HISTORY_MS ?? 0)
/** The parameters of the last request of each method. */
const received = {}
let sessionId = `scripted-${process.pid}`
let opened
const picks = {}
/** `latest` or `any` makes it fork, and so keep each session's prompts in its directory. */
const forks = process.env.SCRIPTED_FORKS
/** A file that gets a line with the pid and the method of each message. */
const log = process.env.SCRIPTED_LOG
/** A file that gets the MCP servers of each session as it opens. */
const serversFile = process.env.SCRIPTED_SERVERS
const fork = { latest: {}, any: { _meta: { pharoRelay: { turns: true } } } }[forks]
const promptsOf = (id) => (existsSync(`${id}.json`) ? JSON.parse(readFileSync(`${id}.json`)) : [])
const OPTIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]

const awaited = new Map()
let nextId = 0
let mcpServers = []
let mode
let current = {}

const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const show = (update) => send({ method: 'session/update', params: { sessionId, update } })
const chunk = (sessionUpdate, text, messageId) =>
  show({ sessionUpdate, messageId, content: { type: 'text', text } })
const say = (text, messageId) => chunk('agent_message_chunk', text, messageId)
const flush = (stream, text = '') => new Promise((resolve) => stream.write(text, resolve))

/** A test that waits for the file never sees it half written. */
function writeWhole(path, text) {
  writeFileSync(`${path}.part`, text)
  renameSync(`${path}.part`, path)
}

async function ask(question) {
  const { options = OPTIONS, ...fields } =
    typeof question === 'string' ? { title: question } : question
  const id = nextId++
  const toolCall = { toolCallId: `ask-${id}`, ...fields }
  send({ id, method: 'session/request_permission', params: { sessionId, toolCall, options } })
  const { outcome } = await new Promise((resolve) => awaited.set(id, resolve))
  const { toolCallId, title = toolCallId } = toolCall
  if (options.find(({ optionId }) => optionId === outcome.optionId)?.kind.startsWith('allow')) {
    show({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' })
  }
  say(`${title}: ${outcome.optionId ?? 'cancelled'}\n`)
}

let lastPrompt

const STEPS = {
  say: (step) => say(step.say, step.messageId),
  think: (step) => chunk('agent_thought_chunk', step.think),
  async stream({ stream, everyMs }, turn) {
    for (const text of stream) {
      if (turn.cancelled) return
      say(text)
      if (everyMs) await sleep(everyMs)
    }
  },
  tool({ tool }, turn) {
    const toolCallId = tool.toolCallId ?? `tool-${nextId++}`
    if (turn.tools.has(toolCallId)) show({ sessionUpdate: 'tool_call_update', ...tool })
    else show({ sessionUpdate: 'tool_call', title: 'Tool', ...tool, toolCallId })
    turn.tools.add(toolCallId)
  },
  plan: ({ plan }) =>
    show({
      sessionUpdate: 'plan',
      entries: plan.map(([content, status]) => ({ content, status, priority: 'medium' })),
    }),
  ask: (step) => Promise.all([step.ask].flat().map(ask)),
  async elicit({ elicit, takeBack }) {
    const id = nextId++
    send({ id, method: 'elicitation/create', params: { sessionId, mode: 'form', ...elicit } })
    const reply = new Promise((resolve) => awaited.set(id, resolve))
    if (takeBack) {
      while (!existsSync(takeBack)) await sleep(10)
      const { elicitationId } = elicit
      if (elicitationId) send({ method: 'elicitation/complete', params: { elicitationId } })
      else send({ method: '$/cancel_request', params: { requestId: id } })
    }
    say(`${JSON.stringify(await reply)}\n`)
  },
  leaveAsking: (step) => void ask(step.leaveAsking),
  write: (step) => writeWhole(step.write, step.text),
  append: (step) => appendFileSync(step.append, step.text),
  async waitFor({ waitFor }, turn) {
    while (!turn.cancelled && !existsSync(waitFor)) await sleep(10)
  },
  stop(step, turn) {
    turn.reply = { result: { stopReason: step.stop } }
  },
  error({ error, code = -32603, data }, turn) {
    turn.reply = { error: { code, message: error, data } }
  },
  failFromNowOn({ failFromNowOn: message }, turn) {
    turn.reply = { error: { code: -32603, message } }
    overrides['session/prompt'] = turn.reply
  },
  async exit(step) {
    await Promise.all([flush(process.stdout), flush(process.stderr, step.stderr)])
    process.exit(step.exit)
  },
  async spawn({ spawn: pidFile, detached, bareEnv, ignoreTerm }) {
    const code = `${ignoreTerm ? "process.on('SIGTERM', () => {});" : ''} console.log(); setInterval(() => {}, 1e6)`
    const env = bareEnv ? {} : process.env
    const stdio = ['ignore', 'pipe', 'inherit']
    const child = spawn(process.execPath, ['-e', code], { detached, env, stdio })
    await new Promise((resolve) => child.stdout.once('data', resolve))
    writeWhole(pidFile, String(child.pid))
  },
  pid: (step) => writeWhole(step.pid, String(process.pid)),
  introspect: () => say(JSON.stringify({ env: process.env, cwd: process.cwd(), mode })),
  received: (step) => say(JSON.stringify(received[step.received] ?? null)),
  blocks: (step) => writeWhole(step.blocks, JSON.stringify(lastPrompt)),
  mcpServers: (step) => writeWhole(step.mcpServers, JSON.stringify(mcpServers)),
  async mcp(step) {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
    const server = mcpServers.find(({ name }) => name === (step.server ?? 'pharo'))
    const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
    const client = new Client({ name: 'scripted', version: '0' })
    await client.connect(new StdioClientTransport({ ...server, env }))
    const { content } = await client.callTool({ name: step.mcp, arguments: step.input })
    await client.close()
    say(`${content[0].text}\n`)
  },
  session: () => say(JSON.stringify({ id: sessionId, opened, picks })),
  recall: () => say(JSON.stringify(promptsOf(sessionId).map(({ text }) => text))),
  usage(step, turn) {
    turn.usage = step.usage
  },
  flood: (step) => flush(process.stderr, 'noise\n'.repeat(step.flood / 6)),
  bigTool({ bigTool }) {
    const content = [{ type: 'content', content: { type: 'text', text: 'x'.repeat(bigTool) } }]
    show({
      sessionUpdate: 'tool_call',
      toolCallId: 'big',
      title: 'Big',
      status: 'completed',
      content,
    })
  },
  ignoreCancel(_step, turn) {
    turn.deaf = true
  },
  update: (step) => show(step.update),
  async request({ request: method, params }) {
    const id = nextId++
    send({ id, method, params: { sessionId, ...params } })
    const { code = 'served' } = (await new Promise((resolve) => awaited.set(id, resolve))) ?? {}
    say(`${code}\n`)
  },
  play: ({ play }, turn) => take(JSON.parse(readFileSync(play, 'utf8')), turn),
  raw: (step) => process.stdout.write(`${step.raw}\n`),
  noise: (step) => process.stdout.write(step.noise),
  pause: (step) => sleep(step.pause),
  async repeat({ repeat, steps }, turn) {
    for (let round = 0; round < repeat; round++) await take(steps, turn)
  },
  later(step, turn) {
    turn.later = step.later
  },
}

async function take(steps, turn) {
  for (const step of steps) {
    if (turn.cancelled || turn.reply) break
    await STEPS[Object.keys(step).find((key) => key in STEPS)](step, turn)
  }
}

async function run(steps) {
  const turn = { tools: new Set() }
  current = turn
  await take(steps, turn)
  if (turn.later) setTimeout(run, 50, turn.later)
  const stopReason = turn.cancelled ? 'cancelled' : 'end_turn'
  return turn.reply ?? { result: { stopReason, usage: turn.usage } }
}

/** Fields for the answer that opens a session: configOptions, modes or models. */
const offer = JSON.parse(process.env.SCRIPTED_OFFER ?? '{}')

function open(how, params) {
  opened = how
  mcpServers = params.mcpServers
  if (serversFile) writeWhole(serversFile, JSON.stringify(mcpServers))
  sessionId = params.sessionId ?? sessionId
  return { result: { ...offer, sessionId: how === 'new' ? sessionId : undefined } }
}

async function replay(everyMs) {
  chunk('user_message_chunk', 'replayed')
  show({ sessionUpdate: 'tool_call', toolCallId: 'old', title: 'replayed', status: 'completed' })
  if (everyMs) await sleep(everyMs)
  say('replayed')
}

const METHODS = {
  initialize: () => ({
    result: {
      protocolVersion: 1,
      agentCapabilities: { loadSession: true, sessionCapabilities: { resume: {}, fork } },
      authMethods: auth.methods.map((id) => ({ id, name: id })),
    },
  }),
  authenticate({ methodId }) {
    if (methodId !== auth.methods.at(-1)) return { error: { code: -32602, message: 'No browser' } }
    auth.before = undefined
    return { result: {} }
  },
  'session/new': (params) => open('new', params),
  'session/resume': (params) => open('resume', params),
  'session/load'(params) {
    const reply = open('load', params)
    if (lateHistoryMs) setTimeout(replay, lateHistoryMs, 20)
    else replay()
    return reply
  },
  'session/fork'({ sessionId: source, _meta }) {
    const kept = promptsOf(source).filter(
      ({ turn }) => _meta?.pharoRelay.turns.includes(turn) ?? true,
    )
    writeWhole(`${sessionId}.json`, JSON.stringify(kept))
    return { result: { ...offer, sessionId } }
  },
  'session/set_mode'({ modeId }) {
    mode = modeId
    picks.set_mode = modeId
    return { result: {} }
  },
  'session/set_model'({ modelId }) {
    picks.set_model = modelId
    return { result: {} }
  },
  'session/set_config_option'({ configId, value }) {
    mode = `${configId}=${value}`
    picks[configId] = value
    const configOptions = (offer.configOptions ?? []).map((option) => ({
      ...option,
      currentValue: picks[option.id] ?? option.currentValue,
    }))
    return { result: { configOptions } }
  },
  'session/prompt'({ prompt, _meta }) {
    lastPrompt = prompt
    const text = prompt.map((block) => block.text ?? '').join('')
    if (forks) {
      const prompts = [...promptsOf(sessionId), { text, turn: _meta?.pharoRelay.turn }]
      writeWhole(`${sessionId}.json`, JSON.stringify(prompts))
    }
    const [, steps] = /script:(\[[^\n]*\])/.exec(text) ?? []
    return run(steps ? JSON.parse(steps) : [{ say: `echo: ${text}` }])
  },
}

async function receive({ id, method, params, result, error }) {
  received[method] = params
  if (log && method) appendFileSync(log, `${process.pid} ${method}\n`)
  if (overrides[method] === 'exit') process.exit(1)
  if (method && method === auth.before) send({ id, error: { code: -32000, message: 'Log in' } })
  else if (!method) awaited.get(id)?.(error ?? result)
  else if (method === 'session/cancel') current.cancelled = !current.deaf
  else if (id !== undefined && overrides[method] !== null) {
    const unknown = { error: { code: -32601, message: 'Method not found' } }
    send({ id, ...(overrides[method] ?? (await METHODS[method]?.(params)) ?? unknown) })
    if (!/^session\/(new|resume|load)$/.test(method)) return
    if (commands.length > 0) await sleep(50)
    const availableCommands = commands.map((name) => ({ name, description: `Runs ${name}` }))
    show({ sessionUpdate: 'available_commands_update', availableCommands })
  }
}

createInterface({ input: process.stdin })
  .on('line', (line) => receive(JSON.parse(line)))
  .on('close', () => current.deaf || process.exit(0))
