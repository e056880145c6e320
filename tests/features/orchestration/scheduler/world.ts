import assert from 'node:assert/strict'
import { executePlan } from '../../../../runner/features/orchestration/scheduler/execute.ts'
import { FakeClock } from '../../../support/fake-clock.ts'
import * as model from './model.ts'

/** One round of a run, whose attempts and saves wait until the test lets each of them end. */
export class Round {
  clock = new FakeClock()
  stop = new AbortController()
  pending = []
  started = []
  ending = undefined

  /** `disk` is all that outlives a round. */
  constructor(plan, disk, resume = {}) {
    const deps = {
      clock: this.clock,
      timeouts: model.TIMEOUTS,
      directory: ({ path }) => `own-${path}`,
      worktree: ({ path }, dir) => `${dir}/worktree-${path}`,
      load: (path) => disk.saved.get(path),
      report: (nodes) => {
        disk.nodes = nodes
      },
      save: async (path, result) => {
        await new Promise((end) => this.pending.push({ path, end }))
        disk.saved.set(path, result)
      },
      attempt: async (attempt, signal) => {
        const { path, number } = attempt
        this.started.push({ ...attempt, savedThen: new Map(disk.saved) })
        attempt.opened(`topic-${path}-${number}`)
        const since = this.clock.now()
        const how = await new Promise((end) => this.pending.push({ path, signal, since, end }))
        if (how === 'throw') throw new Error('The agent died.')
        if (how === 'fail') return { ok: false, problem: 'The agent refused.' }
        if (how === 'final') return { ok: false, problem: 'Stopped by hand.', final: true }
        return { ok: true, result: how === 'empty' ? '' : `result ${path} #${number}` }
      },
    }
    executePlan(plan, deps, this.stop.signal, { nodes: disk.nodes, ...resume }).then((ending) => {
      this.ending = ending
    })
  }

  get working() {
    return this.pending.filter((each) => each.signal)
  }

  settle() {
    return this.clock.advance(0)
  }

  async end(how, pick = 0) {
    await this.settle()
    assert(this.pending.length > 0, 'The run is stuck: it has not ended, and nothing is at work.')
    this.pending.splice(pick % this.pending.length, 1)[0].end(how)
    await this.settle()
  }

  async finish() {
    await this.settle()
    while (!this.ending) await this.end('succeed')
    return this.ending
  }
}

export const emptyDisk = () => ({ saved: new Map(), nodes: [] })
