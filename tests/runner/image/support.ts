import { onTestFinished } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import type { ImageChange } from '../../../runner/image/types.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'

export const COUNTER = `"
I count ""things"".
"
Class {
	#name : 'Counter',
	#superclass : 'Object',
	#instVars : [
		'count'
	],
	#category : 'Demo-Model',
	#package : 'Demo',
	#tag : 'Model'
}

{ #category : 'instance creation' }
Counter class >> from: a to: b [

	^ self new
]

{ #category : 'arithmetic' }
Counter >> + other [
	"Keeps ] and $' apart"
	^ { $]. ']'. count + other }
]

{ #category : 'accessing' }
Counter >> count [

	^ count
]
`

/** A stand-in with the package Demo, and a client that has looked at it, until the test ends. */
export async function connect(prepare = (_: Pharo) => {}) {
  const pharo = await startPharo({ packages: { Demo: COUNTER } })
  prepare(pharo)
  const clock = new FakeClock()
  const reports: string[] = []
  const image = openImage({ url: pharo.url, clock, report: (text) => reports.push(text) })
  onTestFinished(() => {
    image.close()
    return pharo.stop()
  })
  await image.refresh()
  await image.refresh()
  const changes: ImageChange[] = []
  image.onChange((change) => changes.push(change))
  return { pharo, image, clock, reports, changes }
}

export function addTests(pharo: Pharo) {
  pharo.defineClass('CounterTest', { package: 'Demo-Tests', superclass: 'TestCase' })
  for (const name of ['testA', 'testB', 'testC']) pharo.compile('CounterTest', `${name}\n\t^ 1`)
  pharo.testOutcome = (test) =>
    ({
      'CounterTest>>testB': { kind: 'failure', message: 'Got 1 instead of 2.' },
      'CounterTest>>testC': { kind: 'error', message: 'ZeroDivide' },
    })[test]
}
