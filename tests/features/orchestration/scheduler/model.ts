// What a plan means, worked out from the plan and the saved results, with none of the product's code.

export const TIMEOUTS = { stepSeconds: 3, groupItemSeconds: 5 }

export const itemsOf = (step) => step.seq ?? step.para ?? step.steps ?? []
export const pathOf = (parent, index) => (parent === '' ? `${index}` : `${parent}.${index}`)
export const within = (path, top) => top === '' || `${path}.`.startsWith(`${top}.`)

/** Each task, with the chain of steps from the top down to it. */
export function tasksIn(step, path = '', above = [], index = 0) {
  const chain = [...above, { step, path, index }]
  if (step.title) return [{ step, path, chain }]
  return itemsOf(step).flatMap((item, at) => tasksIn(item, pathOf(path, at), chain, at))
}

/** Undefined until everything in the step has finished. */
export function resultOf(step, path, saved) {
  if (step.title) return saved.get(path)
  const results = itemsOf(step).map((item, at) => resultOf(item, pathOf(path, at), saved))
  if (results.includes(undefined)) return undefined
  if (!step.para) return results.at(-1)
  return step.para
    .map((item, at) => `=== ${item.title ?? item.name} ===\n${results[at]}`)
    .join('\n\n')
}

/** Undefined while the task may not start. */
export function promptOf({ step, chain }, saved) {
  const own = step.prompt ?? step.title
  const at = chain.findLastIndex(({ index }, depth) => index > 0 && !chain[depth - 1].step.para)
  if (at < 0) return own
  const [parent, before] = [chain[at - 1], chain[at].index - 1]
  const input = resultOf(itemsOf(parent.step)[before], pathOf(parent.path, before), saved)
  return input === undefined ? undefined : `${own}\n\n=== Previous Topic Result ===\n${input}`
}

export const nearest = ({ chain }, key) => chain.findLast(({ step }) => key in step)?.step[key]

export function secondsOf(task) {
  const inItem = task.chain.some(
    ({ step }, depth) => step.steps && task.chain[depth - 1]?.step.para,
  )
  return nearest(task, 'timeoutSeconds') ?? TIMEOUTS[inItem ? 'groupItemSeconds' : 'stepSeconds']
}

export function dirOf({ chain }) {
  let chosen: string | undefined
  let own = ''
  for (const [depth, { step, path }] of chain.entries()) {
    chosen = step.dir ?? chosen
    if (chain[depth - 1]?.step.worktree) chosen = `${chosen ?? own}/worktree-${path}`
    if (step.steps) own = `own-${path}`
  }
  return chosen ?? own
}

/** The paths of the steps whose cap these tasks would exceed by working at once. */
export function overCap(working) {
  const users = new Map()
  const over = []
  for (const { path: task, chain } of working) {
    for (const [depth, { step, path }] of chain.entries()) {
      const user = step.para ? chain[depth + 1].path : task
      users.set(path, (users.get(path) ?? new Set()).add(user))
      if (users.get(path).size > step.concurrency) over.push(path)
    }
  }
  return over
}
