import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listImages } from '../../../shared/features/images/client.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { CART_FILE, cart, startWorkplace } from './own-support.ts'

test('watching an image and its files does not keep it from being stopped as idle', async () => {
  const { client, dir, stop } = await startWorkplace({ imageIdleSeconds: 1 })
  onTestFinished(stop)
  const { topic, dir: worktree } = await newTopic(client, 'Idler', { dir, worktree: true })
  writeFileSync(join(worktree, CART_FILE), cart(5))
  await runTurn(topic, script([{ mcp: 'pharo_import_package', input: { packageName: 'Shop' } }]))

  const isUp = async () =>
    (await listImages(client, topic.runner)).some((each) => each.own && each.url)
  await expect.poll(isUp).toBe(false)
  await runTurn(topic, script([{ mcp: 'pharo_eval', input: { code: 'Cart new total' } }]))
  expect(textsOf(topic, 'agent').at(-1)).toBe('5\n')
  expect(textsOf(topic, 'system').join()).not.toContain('restarted')
})
