import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { OUR_PREFIX } from '../../image/package-files.ts'
import { NoEvaluation } from '../../image/scripts.ts'
import type { Image } from '../../image/types.ts'
import { type Finding, ok, warning } from './check.ts'

export const SCRATCH_PACKAGE = `${OUR_PREFIX}Scratch`

const CLASS = 'PharoRelayScratch'
const FILE = `${CLASS}.class.st`
/** What an encoding, a quote or a bracket could spoil on the way. */
const AWKWARD = `'it''s [ "é" → 日本'`

const DEFINITION = `Class {
	#name : '${CLASS}',
	#superclass : 'Object',
	#category : '${SCRATCH_PACKAGE}',
	#package : '${SCRATCH_PACKAGE}'
}
`
const METHOD_SOURCE = `
{ #category : 'accessing' }
${CLASS} >> text [

	^ ${AWKWARD}
]
`

const METHOD = { className: 'PharoRelayProbe', selector: 'pharoRelayProbe', classSide: false }

/** Does to a scratch package what sync does to the user's: adds, exports and removes. */
export async function roundTrip(image: Image): Promise<Finding> {
  const exportOf = async (text: string): Promise<string> => {
    await image.importPackage(SCRATCH_PACKAGE, new Map([[FILE, text]]))
    return (await image.exportPackage(SCRATCH_PACKAGE))?.get(FILE) ?? ''
  }
  try {
    if (!(await exportOf(DEFINITION + METHOD_SOURCE)).includes(AWKWARD)) fail('came back changed')
    if ((await exportOf(DEFINITION)).includes(AWKWARD)) fail('could not be removed')
  } finally {
    // Empties it even where `/eval` fails, and so the package itself cannot be removed.
    await image.importPackage(SCRATCH_PACKAGE, new Map()).catch(() => {})
  }
  return ok('A method went in, came out the same and was removed')
}

function fail(outcome: string): never {
  const remedy = 'Do not sync with this image. Update PharoSmalltalkInteropServer and try again.'
  throw new Problem('failed', `An imported method ${outcome}. ${remedy}`)
}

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
