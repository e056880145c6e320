// From `topic new --own-image` until the topic's image answers with its files loaded, beside
// copying the image's files and starting the VM by hand. TEST_IMAGE=real measures a real Pharo.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, mkdtemp, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import * as z from 'zod/mini'
import { Interop } from '../../../runner/image/interop.ts'
import { freePort } from '../../../runner/image/managed/launch-vm.ts'
import { startupOf } from '../../../runner/image/startup.ts'
import { controlImage } from '../../../shared/features/images/client.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { cart, startWorkplace } from '../../features/images/own-support.ts'
import { ON_REAL_PHARO } from '../../support/pharo/driver.ts'
import { savedImage, testVm } from '../../support/pharo/vm.ts'
import { atMost, type Figure, interleaved, type Measure, spread } from '../figures.ts'

const ROUNDS = 5
const POLL_MS = 15

const answers = (url: string) => fetch(`${url}/list-packages`).then(Boolean, () => false)

export const measure: Measure = async (progress) => {
  const vm = await testVm()
  const fresh = await savedImage({ packages: { Shop: cart(0) } })
  const used = await savedImage({ packages: { Shop: cart(0) } })
  const { stack, client, dir, copies, stop } = await startWorkplace()

  async function byHand() {
    const [folder, port] = [await mkdtemp(join(stack.dir, 'by-hand-')), await freePort()]
    const { args, env } = startupOf(port)
    const start = performance.now()
    await cp(dirname(fresh.file), folder, { recursive: true })
    const child = spawn(vm, ['--headless', basename(fresh.file), ...args], {
      cwd: folder,
      env: { ...stack.env, ...env },
      stdio: 'ignore',
      detached: true,
    })
    const exited = once(child, 'exit')
    while (!(await answers(`http://127.0.0.1:${port}`))) {
      if (child.exitCode !== null) throw new Error(`The VM exited with code ${child.exitCode}.`)
      await pause(POLL_MS)
    }
    const took = performance.now() - start
    process.kill(-child.pid, 'SIGKILL')
    await exited
    await rm(folder, { recursive: true })
    return took
  }

  const ours = (base: string) => async () => {
    const args = ['--title', 'Own', '--agent', 'scripted', '--dir', dir, '--image', base]
    const start = performance.now()
    const { json, code, stderr } = await stack.cli('topic', 'new', ...args, '--own-image', '--json')
    if (code !== 0) throw new Error(stderr)
    const [{ id, image: name }] = json
    const [{ id: runner }] = client.runners.peek()
    // It is starting already, so this only waits until it has the topic's files.
    const { url } = await controlImage(client, { runner, name }, 'start')
    if (!(await answers(url))) throw new Error(`${name} does not answer.`)
    const took = performance.now() - start
    await client.deleteTopic(id)
    while (copies().length > 0) await pause(POLL_MS)
    return took
  }

  /** Every command pays this before the runner hears of it. */
  async function commandAlone() {
    const start = performance.now()
    await stack.cli('--version')
    return performance.now() - start
  }

  /** Leaves it saved with our packages, which a copy of any other image has to compile. */
  async function useOnce(name: string) {
    const [{ id: runner }] = client.runners.peek()
    const { url } = await controlImage(client, { runner, name }, 'start')
    const code = 'PharoRelayConnection current isConnected'
    const isServed = () =>
      new Interop(url, systemClock).call({ route: '/eval', body: { code }, result: z.boolean() })
    while (ON_REAL_PHARO && !(await isServed())) await pause(POLL_MS)
    await controlImage(client, { runner, name }, 'stop')
  }

  try {
    await stack.cli('image', 'add', 'fresh', '--path', fresh.file)
    await stack.cli('image', 'add', 'used', '--path', used.file)
    await useOnce('used')
    progress(`${ROUNDS} rounds`)
    const contenders = {
      byHand,
      commandAlone,
      fresh: ours('fresh'),
      used: ours('used'),
      running: ours('default'),
    }
    const samples = await interleaved({ rounds: ROUNDS }, contenders)
    const floor = spread(samples.byHand)
    const figure = (kind: string, times: number[]): Figure => ({
      measure: `\`topic new --own-image\`, of a ${kind} ${ON_REAL_PHARO ? 'Pharo' : 'stand-in'}`,
      unit: 'ms',
      ours: spread(times),
      others: { 'by hand': floor, '`--version`': spread(samples.commandAlone) },
      // The stand-in has next to nothing to copy or start, so only Pharo is held to the target.
      ...(ON_REAL_PHARO && {
        target: atMost(spread(times).median / floor.median, 1.5, '× by hand'),
      }),
    })
    return [
      figure('saved', samples.used),
      figure('running', samples.running),
      figure('never used', samples.fresh),
    ]
  } finally {
    await stop().finally(() => Promise.all([fresh.remove(), used.remove()]))
  }
}
