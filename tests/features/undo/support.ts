import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { syncHistory, undoTurn } from '../../../shared/features/undo/client.ts'
import { type ImageOptions, startImage } from '../../support/pharo/driver.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { connect } from '../mcp/support.ts'
import { bodiesIn, classText, packageText } from '../sync/support.ts'

export function git(dir: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  return execFileSync('git', ['-C', dir, ...identity, ...args], { stdio: 'pipe' }).toString()
}

/** One stack for a file, with an image unless `options` is false. */
export function useStack(options: ImageOptions | false = {}) {
  const world = { image: undefined, stack: undefined, client: undefined, open, shop }
  let count = 0
  beforeAll(async () => {
    world.image = options ? await startImage(options) : undefined
    // No offer to export appears unless a test waits for it.
    const settings = { watcherMessageThrottleSeconds: 600 }
    world.stack = await startStack({ pharo: world.image, codingAgents: [scripted], settings })
    world.client = await world.stack.client()
  })
  afterAll(async () => {
    await world.stack?.stop()
    await world.image?.stop()
  })

  /** A topic, and the means to play its agent. */
  async function open(fields = {}) {
    const { stack, client } = world
    const { topic, dir, info } = await newTopic(client, `Topic ${++count}`, fields)
    const cards = () => topic.items.value.filter(({ kind }) => kind === 'changes')

    /** Starts a turn that makes one tool call, and returns the function that ends it. */
    async function begin(steps = [], call: object = { kind: 'execute' }) {
      const [started, gate] = [join(stack.dir, randomUUID()), join(stack.dir, randomUUID())]
      const turn = runTurn(
        topic,
        script([
          { tool: { status: 'completed', ...call } },
          { pid: started },
          { waitFor: gate },
          ...steps,
        ]),
      )
      await expect.poll(() => existsSync(started)).toBe(true)
      return () => {
        writeFileSync(gate, '')
        return turn
      }
    }

    return {
      ...{ topic, dir, info, cards, begin },
      /** Does `work` within a turn. */
      async turn(work: () => unknown, steps = []) {
        const end = await begin(steps)
        await work()
        return end()
      },
      write(path: string, contents: string | Uint8Array) {
        mkdirSync(dirname(join(dir, path)), { recursive: true })
        writeFileSync(join(dir, path), contents)
      },
      read: (path: string) =>
        existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : undefined,
      changed: () =>
        cards()
          .slice(-1)
          .flatMap(({ content, files = [] }) => [...content, ...files].map(({ path }) => path)),
      undo: (options = {}) => undoTurn(client, topic, options),
      sync: (direction: string, rest = {}) => topic.control('sync', { direction, ...rest }),
      status: async () =>
        (await client.query(info.runner, 'syncStatus', { topic: info.id })).differences.map(
          ({ name, side }) => `${name} ${side}`,
        ),
      cli: (command: string, ...rest: string[]) => stack.cli('sync', command, info.id, ...rest),
      async history() {
        const entries = []
        for await (const entry of syncHistory(client, topic)) entries.push(entry)
        return entries
      },
      /** The tools that the topic's agent is given. */
      async tools() {
        const file = join(stack.dir, randomUUID())
        await runTurn(topic, script([{ mcpServers: file }]))
        const server = JSON.parse(readFileSync(file, 'utf8')).find(({ name }) => name === 'pharo')
        const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
        const mcp = await connect({ ...server, env })
        onTestFinished(() => mcp.client.close())
        return mcp
      },
    }
  }

  /** A topic with a package and a class of its own, the same on both sides. */
  async function shop() {
    const { image } = world
    const [home, name] = [`Shop${++count}`, `Cart${count}`]
    const file = `src/${home}/${name}.class.st`
    const tonel = (bodies) => classText(name, bodies, 'Object', home)
    const start = { a: '^ 0', b: '^ 0' }
    await image.load(home, tonel(start))
    async function join(fields = {}) {
      const user = await open({ packages: [home], ...fields })
      if (!fields.dir) {
        user.write(`src/${home}/package.st`, packageText(home))
        user.write(file, tonel(start))
      }
      await user.status()
      const files = () => bodiesIn(user.read(file))
      return {
        ...user,
        files,
        edit: (changes) => user.write(file, tonel({ ...files(), ...changes })),
      }
    }
    return {
      ...(await join()),
      ...{ home, name, file, start, tonel, join },
      inImage: async () => bodiesIn((await image.files(home))[`${name}.class.st`]),
      type: (selector: string, body: string) =>
        image.compile(name, `${selector}\n\t${body}`, { protocol: 'accessing' }),
      method: (selector: string, body: string) => ({
        className: name,
        methodSource: `${selector}\n\t${body}`,
        protocol: 'accessing',
      }),
    }
  }

  return world
}
