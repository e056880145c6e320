import type { Pharo } from './index.ts'

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Runs nothing: a test passes unless `pharo.testOutcome` says otherwise. */
export function runTests(
  pharo: Pharo,
  target: { className?: string; selector?: string; package?: string },
) {
  const { memory } = pharo
  const isTestCase = (name: string) => {
    const parent = memory.data.classes.get(name)?.fields.superclass as string
    return parent === 'TestCase' || (parent !== undefined && isTestCase(parent))
  }
  if (target.className && !isTestCase(memory.classNamed(target.className).name)) {
    throw new Error(`MessageNotUnderstood: ${target.className} class>>suite`)
  }
  const classes = target.className
    ? [target.className]
    : memory.definitionsOf(target.package).classes.map(({ name }) => name)
  const results = memory
    .methodsWhere((m) => !m.classSide && classes.includes(m.className) && isTestCase(m.className))
    .filter(({ selector }) => /^test\w*$/.test(selector))
    .filter(({ selector }) => selector === (target.selector ?? selector))
    .map(({ className, selector }) => ({
      test: `${className}>>#${selector}`,
      ...pharo.testOutcome(`${className}>>${selector}`),
    }))
  const [failures, errors] = ['failure', 'error'].map((kind) =>
    results.filter((result) => result.kind === kind),
  )
  const defects = [...failures, ...errors]
  const summary = results.length
    ? `${results.length} ran, ${results.length - defects.length} passed, 0 skipped, 0 expected failures, ${counted(failures.length, 'failure')}, ${counted(errors.length, 'error')}, 0 passed unexpected`
    : 'No tests ran'
  const list = (found: typeof results) => found.map(({ test }) => `${test}\r`).join('')
  return {
    report: `${summary}\rFailures:\r${list(failures)}\rErrors:\r${list(errors)}`,
    messages: Object.fromEntries(defects.map(({ test, message }) => [test, message ?? null])),
  }
}

/** These run under the guard. */
export const SUNIT_OPS = { runTests }
