import { derivedHeading, oneLine, toldApart } from './headings.ts'
import type { Inherited, Orchestration, Para, Seq, Step, Task } from './plan.ts'

interface Resolved<Type, Written> {
  type: Type
  path: string
  /** One line, and unlike that of any other item of the same `para`. */
  title: string
  /** The step as written. */
  step: Written
  /** Its own values over those of everything above it. */
  values: Inherited
  children: PlanNode[]
}

export type TaskNode = Resolved<'task', Task>
export type ParaNode = Resolved<'para', Para>
export type PlanNode =
  TaskNode | ParaNode | Resolved<'seq', Seq> | Resolved<'orchestration', Orchestration>

export const resolvePlan = (plan: Orchestration): PlanNode => resolve(plan, '', {})

/** Each parent before its children. */
export const flatten = (node: PlanNode): PlanNode[] => [node, ...node.children.flatMap(flatten)]

export const tasksOf = (node: PlanNode): TaskNode[] =>
  flatten(node).filter((each) => each.type === 'task')

/** Whether `path` is `ancestor` or lies below it. */
export const isUnderPath = (path: string, ancestor: string): boolean =>
  ancestor === '' || path === ancestor || path.startsWith(`${ancestor}.`)

function resolve(step: Step, path: string, above: Inherited): PlanNode {
  const values = inherit(step, above)
  const below = (steps: Step[]): PlanNode[] =>
    steps.map((each, index) => resolve(each, path ? `${path}.${index}` : `${index}`, values))
  const group = (name: string | undefined, children: PlanNode[], joint: string) => {
    const titles = children.map((child) => child.title)
    return { path, values, children, title: oneLine(name ?? '') || derivedHeading(titles, joint) }
  }

  if ('seq' in step) return { type: 'seq', step, ...group(step.name, below(step.seq), ' → ') }
  if ('para' in step) {
    return { type: 'para', step, ...group(step.name, toldApart(below(step.para)), ' + ') }
  }
  if ('steps' in step) {
    return { type: 'orchestration', step, ...group(step.name, below(step.steps), ' → ') }
  }
  return { type: 'task', step, path, values, children: [], title: oneLine(step.title) }
}

function inherit(
  own: Inherited,
  above: Inherited,
): { [Key in keyof Required<Inherited>]: Inherited[Key] } {
  return {
    agent: own.agent ?? above.agent,
    model: own.model ?? above.model,
    mode: own.mode ?? above.mode,
    dir: own.dir ?? above.dir,
    packages: own.packages ?? above.packages,
    timeoutSeconds: own.timeoutSeconds ?? above.timeoutSeconds,
    approvals: own.approvals ?? above.approvals,
    retries: own.retries ?? above.retries,
  }
}
