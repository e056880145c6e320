import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import { freePort } from '../../../runner/image/managed/launch-vm.ts'
import { startupOf } from '../../../runner/image/startup.ts'
import { SupervisedProcess } from '../../../runner/system/processes/supervised-process.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { copyImage } from '../../support/pharo/real.ts'
import { statusOf } from '../../support/pharo/status-of.ts'
import { minimalEnv } from '../../support/processes.ts'

test('each launch is on its own port and closed to pages, with our package or without', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'pharo-'))
  onTestFinished(() => rm(dir, { recursive: true, force: true }))
  const file = await copyImage(process.env.PHARO_IMAGE, dir)

  async function launch({ withScript }) {
    const port = await freePort()
    const url = `http://127.0.0.1:${port}`
    const { args, env } = startupOf(port)
    const vm = new SupervisedProcess({
      program: process.env.PHARO_VM,
      args: ['--headless', file, ...(withScript ? args : ['eval', '--no-quit', 'nil'])],
      cwd: dir,
      env: { ...minimalEnv(dir), ...env },
    })
    onTestFinished(async () => void (await vm.stop()))
    const fromPage = () => statusOf(`${url}/eval`, { origin: 'https://example.com' }, '3 + 4')
    expect(await vi.waitFor(fromPage, { timeout: 60_000 })).toBe(403)
    expect(await statusOf(`${url}/list-packages`, { host: 'example.com' })).toBe(403)
    const image = openImage({ url, clock: systemClock, report: vi.fn() })
    onTestFinished(() => image.close())
    await image.refresh()
    const listening = `(ZnServer allSubInstances select: #isRunning) asArray
      collect: [ :each | { each port. each bindingAddress } ]`
    expect((await image.evaluate(listening)).text).toBe(`#(#(${port} #[127 0 0 1]))`)
    return { vm, image, fromPage }
  }

  const stock = await launch({ withScript: true })
  await stock.image.evaluate('SisSettings default port: 0')
  await stock.image.save()
  await stock.vm.stop()

  const ours = await launch({ withScript: false })
  await ours.image.evaluate('PharoRelayAccess removeFromSystem')
  expect(await ours.fromPage()).toBe(200)
})
