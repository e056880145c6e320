import { reportOf } from '../../../runner/image/test-report.ts'
import type { Pharo } from './index.ts'
import { untilStopped } from './scripts.ts'

type Target = { className?: string; selector?: string; package?: string }

/** Runs nothing: a test passes unless `pharo.testOutcome` says otherwise. */
function outcomesOf(pharo: Pharo, target: Target) {
  const { memory } = pharo
  const classes = target.className
    ? [target.className]
    : memory.definitionsOf(target.package).classes.map(({ name }) => name)
  return memory
    .methodsWhere((m) => !m.classSide && classes.includes(m.className))
    .filter(({ className, selector }) => isTestCase(pharo, className) && /^test\w*$/.test(selector))
    .filter(({ selector }) => selector === (target.selector ?? selector))
    .map(({ className, selector }) => ({
      test: `${className}>>#${selector}`,
      kind: 'passed',
      message: null,
      ...pharo.testOutcome(`${className}>>${selector}`),
    }))
}

function isTestCase(pharo: Pharo, name: string) {
  const parent = pharo.memory.data.classes.get(name)?.fields.superclass as string
  return parent === 'TestCase' || (parent !== undefined && isTestCase(pharo, parent))
}

function isOtherClass(pharo: Pharo, { className }: Target) {
  return className && !isTestCase(pharo, pharo.memory.classNamed(className).name)
}

/** What the stock routes answer. */
export function runTests(pharo: Pharo, target: Target) {
  if (isOtherClass(pharo, target)) {
    throw new Error(`Instance of ${target.className} class did not understand #suite`)
  }
  const { ran, summary, failures } = reportOf(outcomesOf(pharo, target))
  const list = (kind: string) =>
    failures.flatMap((each) => (each.kind === kind ? `${each.test}\r` : [])).join('')
  const head = ran > 0 ? summary : 'No tests ran'
  return { report: `${head}\rFailures:\r${list('failure')}\rErrors:\r${list('error')}` }
}

/** These run under the guard. */
export const SUNIT_OPS = {
  runTests(pharo: Pharo, target: Target & { id: string }) {
    const { className, selector } = target
    if (isOtherClass(pharo, target)) {
      throw new Error(`Error: ${className} is not a subclass of TestCase, so it has no tests.`)
    }
    const outcomes = outcomesOf(pharo, target)
    if (selector && outcomes.length === 0) {
      throw new Error(`NotFound: ${className} has no test ${selector}`)
    }
    return outcomes.some(({ kind }) => kind === 'hangs') ? untilStopped(pharo, target.id) : outcomes
  },
}
