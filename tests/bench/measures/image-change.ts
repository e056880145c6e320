// From a method accepted in the image to the export question on a device. The image is the stand-in,
// so the figure that counts is what we add to its export.
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { mkdir } from 'node:fs/promises'
import type { ServerResponse } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { writePackage } from '../../../runner/image/package-files.ts'
import { classText } from '../../features/sync/support.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../../support/topics.ts'
import { atMost, interleaved, type Measure, spread } from '../figures.ts'

const CLASSES = 500
const METHODS = 10
const ROUNDS = 9
/** No person makes the next edit sooner. */
const REST_MS = 500

export const measure: Measure = async (progress) => {
  const pharo = await startPharo({ packages: { Shop: shop() } })
  // The wait for more edits is the user's choice, and no part of our work.
  const settings = { watcherMessageThrottleSeconds: 0 }
  const stack = await startStack({ pharo, codingAgents: [scripted], settings })
  const exports = timeExports(pharo)
  try {
    const { topic, dir } = await newTopic(await stack.client(), 'Shop', { packages: ['Shop'] })
    await mkdir(join(dir, 'src'), { recursive: true })
    await writePackage(join(dir, 'src'), 'Shop', new Map(Object.entries(pharo.files('Shop'))))
    await runTurn(topic, 'hello')
    if (!pharo.isWatched) throw new Error('The runner does not follow the image.')

    let edits = 0
    const edit = async () => {
      await sleep(REST_MS)
      const owner = `Item${(++edits * 37) % CLASSES}`
      pharo.compile(owner, `total0\n\t^ ${edits}`, { protocol: 'accessing' })
      const start = performance.now()
      const [question] = await openApprovals(topic)
      const sample = { whole: performance.now() - start, exporting: exports.lastMs }
      const shown = question.content.map((each) => Object(each).path).join()
      if (shown !== `${owner}>>total0`) throw new Error(`The question was about ${shown}.`)
      const notices = topic.items.value.length
      await topic.answer(question.id, 'allow_once').settled
      await topic.until(() => topic.items.value.length > notices)
      return sample
    }
    progress(`${ROUNDS} edits`)
    const { edit: samples } = await interleaved({ rounds: ROUNDS }, { edit })
    const exporting = spread(samples.map((each) => each.exporting))
    const added = spread(samples.map((each) => each.whole - each.exporting))
    return [
      {
        measure: `One changed method among ${CLASSES} classes → the question`,
        unit: 'ms',
        ours: spread(samples.map((each) => each.whole)),
        others: { "the stand-in's export": exporting },
        target: atMost(added.median, Math.max(100, exporting.median / 10), ' ms more'),
      },
    ]
  } finally {
    exports.stop()
    await stack.stop()
    await pharo.stop()
  }
}

function shop() {
  const body = (n: number) =>
    `"Sums the lines that cost more than ${n}."\n\t| sum |\n\tsum := 0.\n\tlines do: [ :line | line price > ${n} ifTrue: [ sum := sum + line price ] ].\n\t^ sum`
  const bodies = Array.from({ length: METHODS }, (_, n) => [`total${n}`, body(n)])
  return Array.from({ length: CLASSES }, (_, n) =>
    classText(`Item${n}`, Object.fromEntries(bodies)),
  )
}

/** How long the stand-in, which runs in this process, took over its latest export. */
function timeExports(pharo: Pharo) {
  const CHANNEL = 'http.server.request.start'
  const timing = { lastMs: Number.NaN, stop: () => unsubscribe(CHANNEL, time) }
  const time = (message: unknown) => {
    const { response } = message as { response: ServerResponse }
    const start = performance.now()
    response.once('prefinish', () => {
      const isExport = pharo.calls.at(-1)?.request?.op === 'readChanges'
      if (isExport) timing.lastMs = performance.now() - start
    })
  }
  subscribe(CHANNEL, time)
  return timing
}
