import { Problem } from '../../../shared/protocol/problem.ts'
import { OUR_PREFIX } from '../../image/package-files.ts'
import type { Image } from '../../image/types.ts'
import { type Finding, ok } from './check.ts'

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
const METHOD = `
{ #category : 'accessing' }
${CLASS} >> text [

	^ ${AWKWARD}
]
`

/** Does to a scratch package what sync does to the user's: adds, exports and removes. */
export async function roundTrip(image: Image): Promise<Finding> {
  const exportOf = async (text: string): Promise<string> => {
    await image.importPackage(SCRATCH_PACKAGE, new Map([[FILE, text]]))
    return (await image.exportPackage(SCRATCH_PACKAGE))?.get(FILE) ?? ''
  }
  try {
    if (!(await exportOf(DEFINITION + METHOD)).includes(AWKWARD)) fail('came back changed')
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
