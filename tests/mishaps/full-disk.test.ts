import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { script } from '../support/scripted-agent.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'
import { canMount, smallDisk } from './small-disk.ts'
import { ownStack } from './support.ts'

/** More than the free end of any file's last page. */
const LONG = 'x'.repeat(6000)

describe.runIf(canMount)('a full disk', () => {
  test("under the runner's home holds work back, says so on devices, and loses nothing", async () => {
    const stack = await ownStack({ runner: false })
    const home = join(stack.dir, 'small')
    const disk = await smallDisk(home)
    const run = (...args: string[]) => stack.spawn([...args, '--home', home], {}, disk.inside)
    expect((await run('join', await stack.pairingLink()).result()).code).toBe(0)
    const startRunner = () => run('runner', '--root', stack.root, '--json')
    const runner = startRunner()
    await runner.printed('connected')
    const client = await stack.client()
    const busy = await newTopic(client, 'Busy')
    const idle = await newTopic(client, 'Idle')
    const underWay = busy.topic.prompt(script([{ waitFor: 'go' }, { say: LONG }]))
    await underWay.settled

    disk.fill()
    writeFileSync(join(busy.dir, 'go'), '')
    const held = idle.topic.prompt(script([{ append: 'runs', text: '1' }, { say: LONG }]))
    for (const { info } of [busy, idle]) {
      await expect.poll(() => client.troubleWith(info)).toMatch(/ENOSPC.*free space/)
    }
    expect(runner.stderr).toContain(join(home, 'runner', 'journal'))
    expect(existsSync(join(idle.dir, 'runs'))).toBe(false)
    const sent = await run('send', 'Busy', 'from a full home').result()
    expect(sent).toMatchObject({ code: 0, stderr: expect.stringContaining('ENOSPC') })

    disk.free()
    expect((await busy.topic.turnEnd(underWay.id)).reason).toBe('done')
    expect((await idle.topic.turnEnd(held.id)).reason).toBe('done')
    await expect.poll(() => textsOf(busy.topic, 'agent')).toEqual([LONG, 'echo: from a full home'])
    await expect.poll(() => client.troubleWith(idle.info)).toBeUndefined()

    disk.fill()
    const acrossCrash = idle.topic.prompt(script([{ append: 'runs', text: '2' }, { say: LONG }]))
    await expect.poll(() => client.troubleWith(idle.info)).toBeDefined()
    await runner.kill('SIGKILL')
    disk.free()
    await startRunner().printed('connected')
    expect((await idle.topic.turnEnd(acrossCrash.id)).reason).toBe('done')
    expect(readFileSync(join(idle.dir, 'runs'), 'utf8')).toBe('12')
  })

  test("under the local relay's data delays the transcript, says so, and loses nothing", async () => {
    const stack = await ownStack({ relay: false })
    const disk = await smallDisk(stack.relayData)
    const serve = () => stack.spawn(['serve', '--port', '0', '--json'], {}, disk.inside)
    const relay = serve()
    await relay.printed('url')
    await stack.runner.start()
    const client = await stack.client()
    const { topic, info, dir } = await newTopic(client)
    const underWay = topic.prompt(script([{ waitFor: 'go' }, { say: LONG }]))
    await underWay.settled

    disk.fill()
    writeFileSync(join(dir, 'go'), '')
    const held = topic.prompt(script([{ append: 'runs', text: '1' }, { think: LONG }]))
    await expect.poll(() => relay.stderr).toMatch(/is full.*Free some space/)
    expect(topic.pending.value).toMatchObject([{ state: 'sending' }])

    disk.free()
    expect((await topic.turnEnd(underWay.id)).reason).toBe('done')
    expect((await topic.turnEnd(held.id)).reason).toBe('done')
    await relay.kill('SIGTERM')
    await serve().printed('url')
    await runTurn(topic, 'after')
    const fresh = await openTopic(await stack.client(), info)
    await fresh.loadAll()
    expect(textsOf(fresh, 'agent')).toEqual([LONG, 'echo: after'])
    expect(readFileSync(join(dir, 'runs'), 'utf8')).toBe('1')
  })
})
