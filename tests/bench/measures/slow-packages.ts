// One topic's sync status, right after another topic's six turns on packages that are slow to export.
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { writePackage } from '../../../runner/image/package-files.ts'
import { classText } from '../../features/sync/support.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'

const SLOW = Array.from({ length: 40 }, (_, n) => `Slow${n}`)
const EXPORT_MS = 25
const TURNS = 6
const SAMPLES = 9

export const measure: Measure = async (progress) => {
  const figures: Figure[] = []
  for (const hasPackage of [true, false]) {
    const kind = hasPackage ? 'with our package' : 'on the stock routes'
    progress(kind)
    const { idle, busy } = await measureStatus(hasPackage)
    figures.push({
      measure: `Sync status after another topic's ${TURNS} turns on ${SLOW.length} slow packages, ${kind}`,
      unit: 'ms',
      ours: busy,
      others: { idle },
      target: atMost(busy.median / idle.median, 2, '× idle'),
    })
  }
  return figures
}

async function measureStatus(hasPackage: boolean) {
  const classes = [...SLOW, 'Quick'].map((name) => [
    name,
    classText(`${name}Item`, { total: '^ 0' }, 'Object', name),
  ])
  const pharo = await startPharo({ packages: Object.fromEntries(classes) })
  pharo.packageFails = !hasPackage
  pharo.beforeExport = (name) => SLOW.includes(name) && sleep(EXPORT_MS)
  // The look that follows each turn then runs while the status is asked for.
  const settings = { watcherMessageThrottleSeconds: 0 }
  const stack = await startStack({ pharo, codingAgents: [scripted], settings })
  try {
    const client = await stack.client()
    const topicOn = async (title: string, packages: string[]) => {
      const { topic, dir, info } = await newTopic(client, title, { packages })
      await mkdir(join(dir, 'src'), { recursive: true })
      for (const name of packages) {
        await writePackage(join(dir, 'src'), name, new Map(Object.entries(pharo.files(name))))
      }
      return { topic, info }
    }
    const { info } = await topicOn('Quick', ['Quick'])
    const status = async () => {
      const start = performance.now()
      const { packages, differences } = await client.query(info.runner, 'syncStatus', {
        topic: info.id,
      })
      if (packages.length !== 1 || differences.length > 0) throw new Error('The status is wrong.')
      return performance.now() - start
    }
    const idle: number[] = []
    for (let n = 0; n < 2 * SAMPLES; n++) idle.push(await status())
    const { topic: slow } = await topicOn('Slow', SLOW)
    // Only the first status after a turn would meet a backlog, so each turn gives one sample.
    const busy: number[] = []
    for (let turn = 0; turn < TURNS; turn++) {
      await runTurn(slow, 'hello')
      busy.push(await status())
    }
    return { idle: spread(idle.slice(SAMPLES)), busy: spread(busy) }
  } finally {
    await stack.stop()
    await pharo.stop()
  }
}
