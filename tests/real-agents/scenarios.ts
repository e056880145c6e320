import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { PRESETS } from '../../runner/agents/presets.ts'
import { forkTopic } from '../../shared/features/fork/client.ts'
import { isRunning } from '../runner/agents/bench.ts'
import type { RealAgentName } from '../support/real-agents/index.ts'
import { openTopic, runTurn, textsOf } from '../support/topics.ts'
import { type Rig, startRig } from './rig.ts'

/** What every agent must do. Agents are slow to start, so the scenarios share one conversation. */
export function scenarios(name: RealAgentName) {
  describe(name, () => {
    let rig: Rig
    beforeAll(async () => {
      rig = await startRig(name)
    })
    afterAll(() => rig?.stop())
    // A scenario that fails must not leave its turn in the way of the next.
    afterEach(async () => {
      const turn = rig.topic.head.value.card?.turn
      if (turn) await Promise.all([rig.topic.cancel().settled, rig.topic.turnEnd(turn)])
    })

    const said = () => textsOf(rig.topic, 'agent')
    const heard = () => rig.model.requests.at(-1)
    const lastTool = () => rig.topic.items.value.findLast(({ kind }) => kind === 'tool')

    /** Leaves the agent in the middle of a command, and returns the command's process id. */
    async function startLongCommand(file: string) {
      const path = join(rig.dir, file)
      const tool = rig.tools.shell(`sh -c 'echo $$ > ${file}; exec sleep 600'`)
      const turn = rig.prompt('Wait', { tool }, { text: 'Still waiting', hang: true })
      await (await turn.question()).answer('allow')
      await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toBeTruthy()
      const pid = Number(readFileSync(path, 'utf8'))
      expect(isRunning(pid)).toBe(true)
      return { turn, pid }
    }

    async function evaluate(code: string, result: string) {
      const evaluated: string[] = []
      rig.pharo.onEvaluate = (source) => {
        evaluated.push(source)
        return { text: result }
      }
      const tool = rig.tools.mcp('pharo', 'pharo_eval', { code })
      const turn = rig.prompt('Evaluate it', { tool }, { text: 'Evaluated.' })
      const question = await turn.question()
      // Gemini CLI gives the input only in a title of its own.
      expect(question.title).toContain(name === 'gemini' ? 'pharo_eval' : `Evaluate ${code}`)
      expect(question.title + question.input?.text).toContain(code)
      expect(evaluated).toEqual([])
      await question.answer('allow')
      await turn.done()
      expect(evaluated).toEqual([code])
      expect(heard()).toContain(result)
      expect(lastTool()).toMatchObject({
        status: 'completed',
        title: expect.stringMatching(`^Evaluated ${code}: .*${result}$`),
        approval: expect.stringContaining(rig.client.device.name),
      })
    }

    /** The model is given the first prompt again, and the user is shown nothing again. */
    async function expectResumed() {
      const before = { said: said(), prompts: textsOf(rig.topic, 'human') }
      await rig.prompt('Which word?', { text: 'That one.' }).done()
      const remembers = heard().includes('The word is marmalade')
      expect(remembers, textsOf(rig.topic, 'system').join('\n')).toBe(true)
      expect(said()).toEqual([...before.said, 'That one.'])
      expect(textsOf(rig.topic, 'human')).toEqual([...before.prompts, 'Which word?'])
    }

    test('reply', async () => {
      await rig.prompt('The word is marmalade', { text: ['Noted: ', 'é ', '日本.'] }).done()
      expect(heard()).toContain('The word is marmalade')
      expect(said().at(-1)).toBe('Noted: é 日本.')
    })

    test('fork, where it is advertised', async () => {
      await rig.prompt('The fruit is quince', { text: 'Noted.' }).done()
      const forking = forkTopic(rig.client, rig.topic)
      if (name === 'gemini' || name === 'qwen') {
        return expect(forking).rejects.toThrow('has not said that it can fork')
      }
      const fork = await openTopic(rig.client, await forking)
      await rig.prompt('The tree is rowan', { text: 'Noted.' }).done()
      rig.model.reply({ text: 'Quince.' })
      expect(await runTurn(fork, 'The bird is dunlin')).toMatchObject({ reason: 'done' })
      expect(heard(), textsOf(fork, 'system').join('\n')).toMatch(/quince.*dunlin/s)
      expect(heard()).not.toContain('rowan')
      await rig.prompt('Which tree?', { text: 'Rowan.' }).done()
      expect(heard()).not.toContain('dunlin')
      // Later scenarios expect one agent in this directory.
      await fork.control('reset', {})
    })

    test('mention', async () => {
      await rig.prompt('Explain @Bin>>size', { text: 'A constant.' }).done()
      expect(heard()).toContain('^ 7331')
    })

    test('image, beside a mention', async () => {
      const { png } = await rig.topic.control('captureScreen', {})
      const region = { x: 0, y: 0, width: 40, height: 40 }
      const file = await rig.topic.control('saveScreenshot', { png, region })
      await rig.prompt(`Is @${file} a @Bin ?`, { text: 'It is.' }).done()
      expect(heard()).toContain(readFileSync(join(rig.stack.root, 'screenshots', file), 'base64'))
      expect(heard()).toContain('#superclass')
    })

    test('MCP tool', () => evaluate('Bin new weight', '918273'))

    test('MCP tool that only reads, unasked', async () => {
      const tool = rig.tools.mcp('pharo', 'pharo_read_class', { className: 'Bin' })
      await rig.prompt('Read it', { tool }, { text: 'Read.' }).done()
      expect(lastTool()).toMatchObject({ status: 'completed', title: 'Read Bin' })
    })

    test('a command that is named like that MCP tool asks', async () => {
      const { name: command } = rig.tools.mcp('pharo', 'pharo_read_class', {})
      const turn = rig.prompt('Run it', { tool: rig.tools.shell(command) }, { text: 'Fine.' })
      await (await turn.question()).answer('deny')
      await turn.ended()
    })

    test('allow', async () => {
      const path = join(rig.dir, 'a.txt')
      const turn = rig.prompt('Write', { tool: rig.tools.write(path, 'hello\n') }, { text: 'Ok.' })
      const question = await turn.question()
      expect(question.content).toMatchObject([{ type: 'diff', path: 'a.txt' }])
      expect(existsSync(path)).toBe(false)
      await question.answer('allow')
      await turn.done()
      expect(readFileSync(path, 'utf8')).toBe('hello\n')
      expect(lastTool()).toMatchObject({ status: 'completed' })
    })

    test('deny', async () => {
      const turn = rig.prompt('Touch', { tool: rig.tools.shell('touch denied') }, { text: 'Fine.' })
      const question = await turn.question()
      expect(JSON.stringify(question)).toContain('touch denied')
      await question.answer('deny')
      expect((await turn.ended()).reason).toBe(name === 'codex' ? 'cancelled' : 'done')
      expect(existsSync(join(rig.dir, 'denied'))).toBe(false)
      expect(lastTool().status).toMatch(/failed|cancelled/)
    })

    if (name === 'codex') {
      test('a command that it runs unasked can read but not write', async () => {
        const tool = { name: 'exec_command', input: { cmd: 'rev a.txt; touch unasked' } }
        await rig.prompt('Sneak', { tool }, { text: 'No luck.' }).done()
        expect(heard()).toContain('olleh')
        expect(existsSync(join(rig.dir, 'unasked'))).toBe(false)
      })
    }

    test('cancel, while it streams and while it asks', async () => {
      const streaming = rig.prompt('Ponder', { text: 'Thinking it over\n', hang: true })
      await expect.poll(() => said().at(-1)).toContain('Thinking it over')
      rig.topic.cancel()
      // A detail would say that the agent had to be stopped.
      expect(await streaming.ended()).toSatisfy((end) => end.reason === 'cancelled' && !end.detail)

      const asking = rig.prompt('Touch', { tool: rig.tools.shell('touch cancelled') })
      await asking.question()
      await rig.topic.cancel().settled
      await rig.topic.until(() => !rig.topic.head.value.approvals?.length)
      expect(await asking.ended()).toSatisfy((end) => end.reason === 'cancelled' && !end.detail)
      expect(existsSync(join(rig.dir, 'cancelled'))).toBe(false)

      await rig.prompt('Still there?', { text: 'Yes.' }).done()
      expect(said().at(-1)).toBe('Yes.')
    })

    test("the model's error is shown, and the conversation goes on", async () => {
      // Some agents try again.
      const failures = Array(5).fill({ status: 400, message: 'No such model' })
      const end = await rig.prompt('Fail', ...failures).ended()
      // Codex gives the error as its reply.
      expect(name === 'codex' ? said().at(-1) : end.detail).toContain('No such model')
      expect(end.reason).toBe('failed')
      await rig.prompt('And now?', { text: 'Better.' }).done()
    })

    test('no process is left after kill -9 of the runner', async () => {
      const { turn, pid } = await startLongCommand('first.pid')
      expect((await rig.processes()).map((row) => row.pid)).toContain(pid)
      await rig.stack.runner.kill()
      try {
        await expect.poll(rig.processes).toEqual([])
      } finally {
        await rig.stack.runner.start()
      }
      expect((await turn.ended()).reason).toBe('interrupted')
    })

    test('resume after that kill', expectResumed)

    test('MCP tool, after resuming', () => evaluate('Bin new height', '564738'))

    test('no process is left after kill -9 of the agent', async () => {
      const { turn } = await startLongCommand('second.pid')
      const started = await rig.agentProcesses()
      const agent = started.find(({ parent }) => parent === rig.stack.runner.process.child.pid)
      process.kill(agent.pid, 'SIGKILL')
      expect(await turn.ended()).toMatchObject({
        reason: 'failed',
        detail: expect.stringContaining('SIGKILL'),
      })
      await expect.poll(rig.agentProcesses).toEqual([])
    })

    test('resume after that kill too', expectResumed)

    test('no process is left after the runner stops', async () => {
      const { turn } = await startLongCommand('third.pid')
      await rig.stack.runner.stop()
      try {
        await expect.poll(rig.processes).toEqual([])
      } finally {
        await rig.stack.runner.start()
      }
      expect((await turn.ended()).reason).toBe('interrupted')
    })
  })

  test(`${name} not logged in`, async () => {
    const rig = await startRig(name, { loggedIn: false })
    onTestFinished(rig.stop)
    // Only OpenCode gets as far as the model.
    const end = await rig.prompt('Hello', { status: 401, message: 'No API key' }).ended()
    expect(end).toMatchObject({
      reason: 'failed',
      detail: expect.stringContaining('not logged in'),
    })
    expect(end.detail).toContain(PRESETS.find((preset) => preset.name === name).login)
  })
}
