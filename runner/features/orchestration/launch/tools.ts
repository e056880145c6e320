import { once } from 'node:events'
import * as z from 'zod/mini'
import { checkRun, listRuns, openRun } from '../../../../shared/features/orchestration/client.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { Run } from '../../../../shared/features/orchestration/schema.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { confine, described, type Tool, type ToolContext, text, tool } from '../../mcp/index.ts'
import { readPlanFile } from '../file/read.ts'
import { describePlan, nodeLine, summarisePlan } from './describe.ts'
import type { RunLauncher } from './launcher.ts'

/** Many agents give up on a tool after a minute. */
const MAX_WAIT_SECONDS = 45
const LOAD_MS = 10_000

const PlanPath = text('The YAML or JSON file of the orchestration')
const WaitSeconds = described(
  `How long to wait before reporting (default and most: ${MAX_WAIT_SECONDS})`,
  z.optional(z.number().check(z.gte(0))),
)

const FORMAT = [
  'The file has a name and steps. A step is a topic {title, prompt?, goal?}, {seq: [steps]},',
  '{para: [steps]}, {name, steps} or {file}. Each step gets the result of the one before.',
  'agent, model, mode, dir (relative to the file), packages, timeoutSeconds, retries and',
  'approvals (allow or ask) are inherited downwards.',
].join(' ')

const UNANSWERED =
  'The human has not answered yet. The run starts when they agree, even after your turn. Call pharo_follow_run to wait, or end your turn.'

/** The tools that let a topic's agent orchestrate others. */
export function runTools(topicLauncher: Promise<RunLauncher>): Tool[] {
  async function check(path: string, context: ToolContext): Promise<Orchestration> {
    const admit = (file: string): Promise<string> => confine(context, file)
    const { plan, locate } = await readPlanFile(path, { cwd: context.dir, admit })
    const launcher = await topicLauncher
    const mistakes = await launcher.withClient((client) =>
      checkRun(client, plan, { runner: client.device.id }),
    )
    if (mistakes.length > 0) throw new Problem('invalid', mistakes.map(locate).join('\n'))
    return plan
  }

  async function started(patience: AbortSignal): Promise<string | undefined> {
    const launcher = await topicLauncher
    if (!launcher.latest) {
      throw new Problem('notFound', 'No run is proposed here. Give the id of one, or start one.')
    }
    return Promise.race([launcher.latest, once(patience, 'abort').then(() => undefined)])
  }

  async function report(id: string, patience: AbortSignal): Promise<string> {
    const launcher = await topicLauncher
    return launcher.withClient(async (client) => {
      const info = listRuns(client).find((each) => each.id === id)
      const isOwn = (await Promise.race([launcher.latest, undefined]).catch(() => {})) === id
      if (!info && !isOwn)
        throw new Problem('notFound', `There is no run ${id}. Give its whole id.`)
      const handle = openRun(client, info ?? { id, runner: client.device.id })
      await handle.ready(AbortSignal.timeout(LOAD_MS))
      const run = await handle.ended(patience).catch(() => handle.ready())
      return describeRun(id, run, run.state === 'done' ? await handle.result() : undefined)
    })
  }

  return [
    tool({
      name: 'pharo_check_run',
      description: `Check an orchestration of several agents, and show its plan. ${FORMAT}`,
      input: { path: PlanPath },
      readOnly: true,
      run: async ({ path }, context) => summarisePlan(await check(path, context)),
    }),
    tool({
      name: 'pharo_start_run',
      description: 'Show an orchestration to the human, and start it if they agree.',
      input: { path: PlanPath, waitSeconds: WaitSeconds },
      async run({ path, waitSeconds }, context) {
        const plan = await check(path, context)
        const launcher = await topicLauncher
        launcher.propose(plan, describePlan(plan))
        const id = await started(patienceFor(waitSeconds))
        return id ? `Started run ${id}. Call pharo_follow_run to wait for it.` : UNANSWERED
      },
    }),
    tool({
      name: 'pharo_follow_run',
      description: "Wait a while for a run to end. Gives each topic's state, and the result.",
      input: {
        run: described("The run's id (default: the last you proposed)", z.optional(z.string())),
        waitSeconds: WaitSeconds,
      },
      readOnly: true,
      async run({ run, waitSeconds }) {
        const patience = patienceFor(waitSeconds)
        const id = run || (await started(patience))
        return id ? report(id, patience) : UNANSWERED
      },
    }),
  ]
}

function patienceFor(seconds = MAX_WAIT_SECONDS): AbortSignal {
  return AbortSignal.timeout(Math.ceil(Math.min(seconds, MAX_WAIT_SECONDS) * 1000))
}

function describeRun(id: string, { state, nodes, problem }: Run, result?: string): string {
  const resume = `The human can resume it in the app, or with \`pharo-relay run --resume ${id}\`.`
  const closing = {
    waiting: 'Call pharo_follow_run to wait for it.',
    running: 'Call pharo_follow_run to wait for it.',
    done: `Result:\n${result}`,
    failed: `${problem ?? ''} ${resume}`.trim(),
    cancelled: resume,
    skipped: resume,
  }[state]
  const tree = nodes.map((node) => `${nodeLine(node)}: ${node.state}`)
  return [`Run ${id}: ${state}`, ...tree, '', closing].join('\n')
}
