import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'
import { filesUnder, ownStack } from './support.ts'

const DAMAGES: Record<string, (whole: Buffer) => Buffer> = {
  empty: () => Buffer.alloc(0),
  cut: (whole) => whole.subarray(0, Math.min(whole.length >> 1, 200)),
  garbage: (whole) => Buffer.alloc(whole.length, '\xfe\0\x1b[2J', 'latin1'),
  'the wrong shape': () => Buffer.from('{"a":1}\n'),
}

/** Runs `observe` on each damage of a file, sees that the file was let be, and mends it. */
async function underEachDamage(path: string, observe: (damage: string) => Promise<void>) {
  const whole = readFileSync(path)
  for (const [name, damage] of Object.entries(DAMAGES)) {
    writeFileSync(path, damage(whole))
    await observe(`${path}: ${name}`)
    expect(readFileSync(path), `${path}: ${name}`).toEqual(damage(whole))
  }
  writeFileSync(path, whole)
}

async function usedStack() {
  const stack = await ownStack({ runnerArgs: ['--name', 'Desk'] })
  const client = await stack.client()
  const hurt = await newTopic(client, 'Hurt')
  const sound = await newTopic(client, 'Sound')
  await Promise.all([runTurn(hurt.topic, 'before'), runTurn(sound.topic, 'before')])
  await stack.runner.stop()
  return { stack, client, hurt, sound }
}

test('a file that the whole home needs stops the start, with its name and a remedy', async () => {
  const { stack, sound } = await usedStack()
  await stack.relay.stop()
  const needed = filesUnder(stack.home).filter((path) =>
    /home\.json$|store.[\w-]+\.json$|-(Devices|Workspace).\w{64}\.sqlite$/.test(path),
  )
  expect(needed).toHaveLength(7)
  for (const path of needed) {
    await underEachDamage(path, async (damage) => {
      const { code, stderr } = await stack.cli(/(root|name)\.json$/.test(path) ? 'runner' : 'serve')
      expect({ code, stderr }, damage).toEqual({
        code: 1,
        stderr: expect.stringContaining(`${path} is damaged`),
      })
      expect(stderr).toMatch(/restore/i)
    })
  }
  await stack.relay.start()
  await stack.runner.start()
  await runTurn(sound.topic, 'after')
  expect(textsOf(sound.topic, 'agent')).toEqual(['echo: before', 'echo: after'])
})

test('moving a damaged file away, as the message says, leads on', async () => {
  const { stack, sound } = await usedStack()
  const url = stack.url
  await stack.relay.stop()
  const moveAway = (file: string) => renameSync(join(stack.home, file), join(stack.dir, 'moved'))
  for (const file of ['home', 'store/root', 'store/runner-name', 'store/local-relay']) {
    moveAway(`${file}.json`)
  }
  await stack.relay.start()
  await stack.runner.start()
  expect(stack.url).toBe(url)
  expect((await runTurn(sound.topic, 'after')).reason).toBe('done')

  await stack.runner.stop()
  await stack.relay.stop()
  moveAway('store/identity.json')
  expect((await stack.cli('serve')).stderr).toMatch(/identity\.json is missing.*restore/)
})

test('a damaged journal holds up its own topic alone, and every device learns why', async () => {
  const { stack, client, hurt, sound } = await usedStack()
  const path = join(stack.home, 'runner', 'journal', `${hurt.info.id}.jsonl`)
  const waiting = hurt.topic.prompt('waits')
  await waiting.accepted
  await underEachDamage(path, async (damage) => {
    await stack.runner.start()
    expect((await runTurn(sound.topic, damage)).reason).toBe('done')
    await expect.poll(() => client.troubleWith(hurt.info)).toContain(`${path} is damaged`)
    expect(stack.runner.process.stderr).toMatch(/is damaged at line 1. Repair it/)
    await stack.runner.stop()
  })
  await stack.runner.start()
  await hurt.topic.turnEnd(waiting.id)
  expect(textsOf(hurt.topic, 'agent')).toEqual(['echo: before', 'echo: waits'])
  await expect.poll(() => client.troubleWith(hurt.info)).toBeUndefined()
})

test("a topic's damaged database is named, and the others are served", async () => {
  const { stack, client, hurt, sound } = await usedStack()
  await stack.relay.stop()
  const holds = (path: string) =>
    filesUnder(stack.relayData).some(
      (file) => file.startsWith(path) && readFileSync(file).includes(hurt.info.id),
    )
  const path = filesUnder(stack.relayData).find(
    (each) => /-Topic.*\.sqlite$/.test(each) && holds(each),
  )
  const [whole, log] = [readFileSync(path), readFileSync(`${path}-wal`)]
  for (const [name, damage] of Object.entries(DAMAGES)) {
    writeFileSync(path, damage(whole))
    await stack.relay.start()
    await stack.runner.start()
    client.probe()
    expect(stack.relay.process.stderr, name).toContain(`${path} is damaged`)
    expect((await runTurn(sound.topic, name)).reason).toBe('done')
    await stack.runner.stop()
    await stack.relay.stop()
    const kept = filesUnder(stack.relayData).filter((file) => file.endsWith('.kept'))
    for (const bytes of [damage(whole), log]) {
      expect(
        kept.some((file) => readFileSync(file).equals(bytes)),
        name,
      ).toBe(true)
    }
    writeFileSync(path, whole)
    writeFileSync(`${path}-wal`, log)
  }
  await stack.relay.start()
  expect(textsOf(await openTopic(await stack.client(), hurt.info), 'agent')).toEqual([
    'echo: before',
  ])
})

test('with any other file of the home damaged, turns still run', async () => {
  const { stack, sound } = await usedStack()
  await stack.runner.start()
  await stack.runner.kill()
  const others = filesUnder(stack.home).filter(
    (path) => !/home\.json$|home.(store|relay|locks.relay)|journal/.test(path),
  )
  expect(others.length).toBeGreaterThan(2)
  const wholes = others.map((path) => readFileSync(path))
  for (const damage of Object.values(DAMAGES)) {
    for (const [index, path] of others.entries()) writeFileSync(path, damage(wholes[index]))
    await stack.runner.start()
    expect((await runTurn(sound.topic, 'after')).reason).toBe('done')
    await stack.runner.stop()
    expect(stack.runner.process.stderr).toMatch(/baseline\.json is damaged\. Restore/)
  }
})
