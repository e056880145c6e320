// The floor's two processes. `forward` passes each frame between a conversation's runner and its
// viewers, and `pipe URL AGENT` puts an agent's lines on a socket. Nothing is parsed. With
// FLUSH_TO set to a folder, each process flushes every frame to disk before it passes it on.
import { spawn } from 'node:child_process'
import { fdatasyncSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { WebSocket, WebSocketServer } from 'ws'

const [role, url, program] = process.argv.slice(2)
const { FLUSH_TO } = process.env
const file = FLUSH_TO && openSync(join(FLUSH_TO, String(process.pid)), 'a')

function saved(frame) {
  if (file) {
    writeSync(file, frame)
    fdatasyncSync(file)
  }
  return frame
}

if (role === 'forward') {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
    console.log(server.address().port),
  )
  server.on('connection', (socket, request) => {
    const [, conversation, side] = request.url.split('/')
    Object.assign(socket, { conversation, side })
    socket.on('message', (data) => {
      saved(data)
      for (const other of server.clients) {
        if (other.conversation === conversation && other.side !== side) other.send(data)
      }
    })
  })
} else {
  const agent = spawn(process.execPath, [program], { stdio: ['pipe', 'pipe', 'inherit'] })
  const socket = new WebSocket(url).on('open', () => console.log('open'))
  socket.on('message', (data) => agent.stdin.write(`${saved(data)}\n`))
  createInterface({ input: agent.stdout }).on('line', (line) => socket.send(saved(line)))
}
process.stdin.resume().on('end', () => process.exit())
