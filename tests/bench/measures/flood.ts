import { setTimeout as sleep } from 'node:timers/promises'
import type { Viewer } from '../contenders/contender.ts'
import { startOurs } from '../contenders/ours.ts'
import { atMost, interleaved, type Measure, spread } from '../figures.ts'
import { askOnce, callTools } from '../workload.ts'

const APPROVALS_A_ROUND = 8

/** The request's way up and the answer's way down, without the person's time between them. */
async function approvals(viewer: Viewer) {
  const times: number[] = []
  while (times.length < APPROVALS_A_ROUND) {
    const { request, answer } = await askOnce(viewer)
    times.push(request + answer)
  }
  return times
}

/** Has another topic of the same runner take turns of 2,000 tool calls without a pause. */
async function whileFlooding<T>(flooder: Viewer, work: () => Promise<T>): Promise<T> {
  let isDone = false
  const flood = async () => {
    while (!isDone) await callTools([flooder], 2000)
  }
  const working = work().finally(() => {
    isDone = true
  })
  const [result] = await Promise.all([working, flood()])
  return result
}

export const measure: Measure = async (progress) => {
  const ours = await startOurs()
  try {
    const asker = await (await ours.open()).view()
    const flooder = await (await ours.open()).view()
    progress('approvals beside an idle topic and a flooding one')
    const times = await interleaved(
      { rounds: 3 },
      {
        idle: () => sleep(100).then(() => approvals(asker)),
        flooded: () => whileFlooding(flooder, () => approvals(asker)),
      },
    )
    const [idle, flooded] = [spread(times.idle.flat()), spread(times.flooded.flat())]
    const target = atMost(flooded.median / idle.median, 3, '× idle')
    const measure = 'An approval while another topic floods'
    return [{ measure, unit: 'ms', ours: flooded, others: { idle }, target }]
  } finally {
    await ours.stop()
  }
}
