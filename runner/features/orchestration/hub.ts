import type { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import type { PlanMistake } from '../../../shared/features/orchestration/schema.ts'
import type { QueryHandlers, TopicContext, TopicFeature } from '../../topics/feature.ts'
import { findMistakes } from './check.ts'
import type { Machine } from './machine.ts'
import { RunController } from './run-controller.ts'
import { TaskTopic } from './task-topic.ts'

export interface RunHub {
  readonly queries: QueryHandlers
  check(plan: Orchestration): Promise<PlanMistake[]>
  /** For a run's own hidden topic. */
  runFeature(topic: TopicContext): TopicFeature
  /** For every ordinary topic. It does nothing in one that no run made. */
  taskFeature(topic: TopicContext): TopicFeature
}

/** Lets runs reach the topics that do their work. */
export function createRunHub(machine: Machine): RunHub {
  const taskTopics = new Map<string, TaskTopic>()
  return {
    queries: { checkRun: ({ plan }) => findMistakes(plan, machine) },
    check: (plan) => findMistakes(plan, machine),
    runFeature: (topic) => new RunController(topic, machine, taskTopics).feature,
    taskFeature(topic) {
      const taskTopic = new TaskTopic(topic)
      taskTopics.set(topic.id, taskTopic)
      return { ...taskTopic.feature, erased: () => void taskTopics.delete(topic.id) }
    },
  }
}
