import { compact } from '../../../runner/features/built-in-agent/core/compaction.ts'
import type { SessionEntry } from '../../../runner/features/built-in-agent/core/history.ts'
import { answerRequest, exchange } from '../../../runner/features/built-in-agent/core/loop.ts'
import { FakeClock } from '../../support/fake-clock.ts'

export const call = (id, source = id) => ({
  id,
  name: 'evaluate',
  arguments: JSON.stringify({ source }),
})
export const says = (text, ...calls) => ({ reply: { text, calls }, isRefusal: false })
export const isSummaryRequest = (input) => input.tools.length === 0

/** A tool that takes `{source}`, as the real one does. */
export function toolThat(run, hold?) {
  return {
    spec: { name: 'evaluate', description: '', parameters: {} },
    prepare({ source }) {
      if (typeof source !== 'string') throw new Error('"source" is missing.')
      return { title: source, source, run: async (context) => run(source, context) }
    },
    hold,
  }
}

/** The loop, with a script for a model. A step is a completion, or a function that gives one. */
export class Bench {
  history: SessionEntry[] = []
  inputs = []
  ran = []
  script = []
  capacity = undefined
  clock = new FakeClock()
  turn = new AbortController()
  limits = {
    toolTurns: 20,
    requestSeconds: 120,
    evaluationSeconds: 10,
    outputCharacters: 20_000,
    compactPercent: 80,
    compactCharacters: 60_000,
  }
  approve = async (_call) => true
  hold = undefined
  evaluate = (source, _context): unknown => ({ output: `=${source}`, isError: false })
  summarize = (): unknown => says('SUMMARY')

  record(entry: SessionEntry) {
    this.history.push(entry)
  }

  get results() {
    return this.history.filter((entry) => entry.type === 'result')
  }

  send(text, ...script) {
    this.script = script
    this.turn = new AbortController()
    const { signal } = this.turn
    const complete = async (input) => {
      this.inputs.push(structuredClone(input))
      if (isSummaryRequest(input)) return this.summarize()
      const step = this.script.shift() ?? says('Done.')
      return typeof step === 'function' ? step(input) : step
    }
    const evaluate = (source, context) => {
      this.ran.push(source)
      return this.evaluate(source, context)
    }
    const run = {
      journal: this,
      model: { id: 'm', capacity: this.capacity, complete },
      instructions: 'Be brief.',
      tools: [toolThat(evaluate, this.hold)],
      limits: this.limits,
      clock: this.clock,
      signal,
      approve: this.approve,
      emit() {},
    }
    const isCommand = text === '/compact'
    return exchange(this, { text, isCommand }, signal, () =>
      isCommand ? compact(run).then(() => 'done') : answerRequest(run),
    )
  }
}
