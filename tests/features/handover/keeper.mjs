// An agent that keeps its sessions as files in $SESSIONS. With `say TEXT ID` it is its own terminal
// program instead: it adds one exchange, and ends when its input does.
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

const fileOf = (id) => join(process.env.SESSIONS, `${id}.json`)
const read = (id) => JSON.parse(readFileSync(fileOf(id), 'utf8'))
const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: 'text', text } })
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const show = (sessionId, update) =>
  send({ method: 'session/update', params: { sessionId, update } })

function exchange(id, text) {
  const session = read(id)
  const prompts = session.updates.filter((each) => each.sessionUpdate === 'user_message_chunk')
  const reply = chunk('agent_message_chunk', `Reply ${prompts.length + 1}`)
  session.updates.push(chunk('user_message_chunk', text), reply)
  writeFileSync(fileOf(id), JSON.stringify(session))
  return reply
}

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: true,
      sessionCapabilities: process.env.NO_LIST ? {} : { list: {} },
    },
  }),
  'session/list'({ cursor }) {
    const ids = readdirSync(process.env.SESSIONS).map((name) => name.replace(/\.json$/, ''))
    const start = Number(cursor ?? 0)
    const sessions = ids.slice(start, start + 2).map((sessionId) => {
      const { cwd, title } = read(sessionId)
      return { sessionId, cwd, title, updatedAt: statSync(fileOf(sessionId)).mtime.toISOString() }
    })
    return { sessions, nextCursor: start + 2 < ids.length ? String(start + 2) : undefined }
  },
  'session/load'({ sessionId }) {
    for (const update of read(sessionId).updates) show(sessionId, update)
    return {}
  },
  'session/prompt'({ sessionId, prompt }) {
    writeFileSync('agent.pid', String(process.pid))
    show(sessionId, exchange(sessionId, prompt[0].text))
    return { stopReason: 'end_turn' }
  },
}

const [verb, text, session] = process.argv.slice(2)
if (verb === 'say') {
  exchange(session, text)
  appendFileSync(1, `Terminal ${process.pid} in ${process.cwd()}\n`)
  process.stdin.resume()
} else {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line)
    try {
      send({ id, result: METHODS[method](params) })
    } catch {
      send({ id, error: { code: -32002, message: 'Session not found' } })
    }
  })
}
