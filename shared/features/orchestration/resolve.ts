import type { Inherited, Orchestration, Para, Seq, Step, Task } from './plan.ts'

interface Resolved<Type, Written> {
  type: Type
  path: string
  /** One line, and unique among the items of a `para`. */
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
    return { type: 'para', step, ...group(step.name, numberDuplicates(below(step.para)), ' + ') }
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

const LONGEST_DERIVED = 80

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Names a group that has no name after what it holds. */
function derivedHeading(parts: string[], joint: string): string {
  const letters = [...parts.join(joint)]
  if (letters.length <= LONGEST_DERIVED) return letters.join('')
  return `${letters.slice(0, LONGEST_DERIVED - 1).join('')}…`
}

/** Numbers the titles that occur more than once, so that a judge can say which it means. */
function numberDuplicates<Item extends { title: string }>(items: Item[]): Item[] {
  const titles = items.map((item) => item.title)
  const taken = new Set(titles)
  return items.map((item) => {
    if (titles.indexOf(item.title) === titles.lastIndexOf(item.title)) return item
    let number = 1
    while (taken.has(`${item.title} (${number})`)) number++
    const title = `${item.title} (${number})`
    taken.add(title)
    return { ...item, title }
  })
}
