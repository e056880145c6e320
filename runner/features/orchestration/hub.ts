import type { Orchestration } from '../../../shared/protocol/orchestration.ts'
import type { PlanMistake } from '../../../shared/protocol/run.ts'
import type { QueryHandlers, TopicContext, TopicFeature } from '../../topics/feature.ts'
import { findMistakes } from './check.ts'
import type { Machine } from './machine.ts'
import { Conductor } from './run-controller.ts'
import { Part } from './task-topic.ts'

export interface RunHub {
  readonly queries: QueryHandlers
  check(plan: Orchestration): Promise<PlanMistake[]>
  /** For a run's own hidden topic. */
  runFeature(topic: TopicContext): TopicFeature
  /** For every ordinary topic. It does nothing in one that no run made. */
  partFeature(topic: TopicContext): TopicFeature
}

/** Lets runs reach the topics that do their work. */
export function createRunHub(machine: Machine): RunHub {
  const parts = new Map<string, Part>()
  return {
    queries: { checkRun: ({ plan }) => findMistakes(plan, machine) },
    check: (plan) => findMistakes(plan, machine),
    runFeature: (topic) => new Conductor(topic, machine, parts).feature,
    partFeature(topic) {
      const part = new Part(topic)
      parts.set(topic.id, part)
      return { ...part.feature, erased: () => void parts.delete(topic.id) }
    },
  }
}
