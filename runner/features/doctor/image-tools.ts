import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { NoEvaluation } from '../../image/scripts.ts'
import type { Image } from '../../image/types.ts'
import { type Finding, ok, warning } from './check.ts'
import { SCRATCH_PACKAGE } from './round-trip.ts'

const METHOD = { className: 'PharoRelayProbe', selector: 'pharoRelayProbe', classSide: false }

/** Does in a scratch package what agents' tools do in the user's. */
export async function tryTools(image: Image): Promise<Finding> {
  const { className, selector, classSide } = METHOD
  const source = `${selector}\n\t^ 1`
  try {
    confirm('evaluate', (await image.evaluate('3 + 4')).text === '7')
  } catch (error) {
    if (error instanceof NoEvaluation) return warning(error.message)
    throw error
  }
  confirm('catch an error', (await image.evaluate('1/0')).failed)
  await image.createPackage(SCRATCH_PACKAGE)
  await image.createClass({ className, superclassName: 'Object', packageName: SCRATCH_PACKAGE })
  await image.compileMethod({ className, classSide, source })
  confirm('read a method back', (await image.methodSource(METHOD)) === source)
  const implementors = await image.implementors(selector)
  confirm(
    'find an implementor',
    implementors.some((found) => found.className === className),
  )
  return ok('Evaluated, caught an error, made a class, and compiled, read and found a method')
}

export function tryScreenshot(image: Image): Promise<Finding> {
  return image.screenshot().then(
    ({ length }) => ok(`Took one of ${length} bytes, and dropped it`),
    (error) => warning(`${messageOf(error)} An image with no window may have none to give.`),
  )
}

function confirm(action: string, worked: boolean): void {
  if (worked) return
  throw new Problem(
    'failed',
    `Could not ${action}. Please report this, with your version of Pharo.`,
  )
}
