import type { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import { RUN } from '../../../shared/protocol/kinds.ts'
import { defineFeature } from '../../core/feature.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { mcp } from '../mcp/index.ts'
import { findMistakes } from './check.ts'
import { runFileQueries } from './file/queries.ts'
import { RunLauncher } from './launch/launcher.ts'
import { RunController } from './run-controller.ts'
import { TaskTopic } from './task-topic.ts'

export { resultOfPart } from './part-result.ts'
export { isTimeout } from './scheduler/task.ts'
export { withoutAllowAll } from './task-topic.ts'

/** The text that a person approves. It is loaded on demand, since it needs the YAML library. */
export async function describeForApproval(plan: Orchestration): Promise<string> {
  return (await import('./launch/describe.ts')).describePlan(plan)
}

/** Runs a plan of several tasks, each in a topic of its own. */
export const orchestrator = defineFeature({
  name: 'orchestration',
  needs: { mcp },
  // A task's outcome is read from its goal.
  after: ['goals'],
  start(runner, { mcp }) {
    const taskTopics = new Map<string, TaskTopic>()
    const launchers = new WeakMap<TopicContext, RunLauncher>()

    function launcherOf(topic: TopicContext): RunLauncher {
      const launcher = launchers.get(topic) ?? new RunLauncher(topic, runner.membership.platform)
      launchers.set(topic, launcher)
      return launcher
    }

    mcp.addTools(async (owner) => {
      const { runTools } = await import('./launch/tools.ts')
      return runTools(owner.then(({ topic }) => launcherOf(topic)))
    })
    return {
      queries: {
        ...runFileQueries(runner.root, runner.directories, (plan) => findMistakes(plan, runner)),
        checkRun: ({ plan }) => findMistakes(plan, runner),
      },
      hidden: {
        kind: RUN,
        forTopic: (topic) => new RunController(topic, runner, taskTopics).feature,
      },
      forTopic(topic, binding) {
        // The task's hooks do nothing in a topic that no run made.
        const task = new TaskTopic(topic, binding)
        taskTopics.set(topic.id, task)
        return [
          launcherOf(topic),
          { ...task.feature, erased: () => void taskTopics.delete(topic.id) },
        ]
      },
    }
  },
})
