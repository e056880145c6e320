import { execFile } from 'node:child_process'
import { copyFile, mkdir, symlink, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'

let stack: Stack
let project: string

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  project = join(stack.dir, 'project')
  await mkdir(join(project, 'node_modules'), { recursive: true })
  await symlink(resolve('.'), join(project, 'node_modules/pharo-relay'))
  await symlink(resolve('node_modules/@types'), join(project, 'node_modules/@types'))
  await writeFile(join(project, 'package.json'), '{"type":"module"}')
})
afterAll(() => stack.stop())

async function node(...args: string[]) {
  const options = { cwd: project, env: stack.env }
  const { stdout } = await promisify(execFile)(process.execPath, args, options).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`)
  })
  return stdout
}

test('a TypeScript script loops, listens, cancels and resumes, and then exits', async () => {
  await copyFile(new URL('./script.ts', import.meta.url), join(project, 'script.ts'))
  const flags = '--strict --module nodenext --types node --skipLibCheck'.split(' ')
  await node(resolve('node_modules/typescript/bin/tsc'), ...flags, 'script.ts')
  expect(JSON.parse(await node('script.js', stack.root))).toEqual({
    verdicts: ['poor', 'good'],
    stopped: 'cancelled',
    judged: expect.stringMatching(/Pick one[\s\S]*=== A ===\s+draft A\s+=== B ===\s+draft B/),
  })
})

test('pharo-relay/client needs nothing of Node, and joins by a link', async () => {
  const contents = `
    import { connectDevice, orchestration, run, task } from 'pharo-relay/client'
    const client = await connectDevice({ link: ${JSON.stringify(await stack.pairingLink())} })
    console.log(await run(client, orchestration('hello', [task('Hi')], { agent: 'scripted' })))
    client.close()`
  // Bundling for a browser fails on any import of a Node built-in.
  await build({
    stdin: { contents, resolveDir: project },
    outfile: join(project, 'web.js'),
    bundle: true,
    format: 'esm',
    platform: 'browser',
  })
  const flags = 'WebSocket' in globalThis ? [] : ['--experimental-websocket']
  expect(await node(...flags, 'web.js')).toBe('echo: Hi\n')
})
