import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import { type Stack, type StackOptions, startStack } from '../../support/stack.ts'

/** A scratch home for one test, with nothing running unless asked. */
export async function scratchStack(options: StackOptions = { relay: false }) {
  const stack = await startStack(options)
  onTestFinished(() => stack.stop())
  return stack
}

/** An HTTP server on loopback for one test. */
export async function listen(listener?: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => {
    server.close().closeAllConnections()
  })
  return { server, port: (server.address() as AddressInfo).port }
}

/** Answers an evaluation as PharoSmalltalkInteropServer does, always with the image's folder. */
export function listenAsImage(dir: string) {
  return listen(({ method, url }, response) => {
    if (method === 'POST' && url === '/eval')
      response.end(JSON.stringify({ success: true, result: dir }))
    else response.writeHead(404).end('Not Found')
  })
}

export async function newTopic(stack: Stack, title: string, ...flags: string[]) {
  const made = await stack.cli(
    'topic',
    'new',
    '--title',
    title,
    '--agent',
    'scripted',
    '--json',
    ...flags,
  )
  if (made.code !== 0) throw new Error(made.stderr)
  return made.json[0]
}

/** For `stack.spawn`: gives the command a terminal, through util-linux's `script`. */
export function inTerminal(argv: string[]) {
  const quoted = argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`)
  return ['script', '-qec', `stty cols 100; exec ${quoted.join(' ')}`, '/dev/null']
}

export const hasScript = process.platform === 'linux'
