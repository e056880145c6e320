import { expect, onTestFinished, test } from 'vitest'
import { listImages } from '../../../shared/features/images/client.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { startWorkplace } from '../images/own-support.ts'

test('a managed image is not stopped as idle until its debugger is dropped', async () => {
  const { client, dir, stop } = await startWorkplace({ imageIdleSeconds: 1 })
  onTestFinished(stop)
  async function evaluateInOwnImage(code: string) {
    const { topic } = await newTopic(client, code, { dir, worktree: true })
    await runTurn(topic, script([{ mcp: 'pharo_eval', input: { code } }]))
    return topic
  }
  const topic = await evaluateInOwnImage('self halt. 7')
  const running = async () =>
    (await listImages(client, topic.runner)).filter((each) => each.own && each.url).length

  // An image that was used later stops first, so the other has been idle for long enough.
  await evaluateInOwnImage('7')
  await expect.poll(running, { timeout: 30_000 }).toBe(1)
  const [{ id }] = topic.head.value.debuggers
  expect(await topic.control('debugStep', { id, action: 'drop' })).toMatchObject({
    state: 'dropped',
  })
  await expect.poll(running, { timeout: 30_000 }).toBe(0)
}, 120_000)
