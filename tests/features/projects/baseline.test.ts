import { expect, test } from 'vitest'
import { packagesOfBaseline } from '../../../runner/features/projects/baseline.ts'
import { BASELINES, methodsOf } from './baselines.ts'

const read = (methods: Map<string, string>, ...majors: number[]) => {
  const found = packagesOfBaseline(methods, majors)
  return found && [...found].sort()
}
const common = (code: string, ...others: string[]) =>
  methodsOf([`baseline: spec <baseline> spec for: #common do: [ ${code} ]`, ...others])

test.each(Object.entries(BASELINES))('reads %s', (_, { methods, on12, on13 = on12 }) => {
  expect(read(methodsOf(methods), 12)).toEqual(on12)
  expect(read(methodsOf(methods), 13)).toEqual(on13)
  expect(read(methodsOf(methods), 12, 13)).toEqual([...new Set([...on12, ...on13])].sort())
})

test('counts a package whose condition only running can decide', () => {
  const either = "Smalltalk os isMacOS ifTrue: [ spec package: 'A' ] ifFalse: [ spec package: 'B' ]"
  expect(read(common(either), 13)).toEqual(['A', 'B'])
  expect(read(common("spec for: self platforms do: [ spec package: 'A' ]"), 13)).toEqual(['A'])
  const custom =
    "spec for: #NoFoo do: [ spec package: 'A' ]; for: #gemstone do: [ spec package: 'G' ]"
  expect(read(common(custom, 'customProjectAttributes ^ self missing'), 13)).toEqual(['A'])
})

test.each([
  "#( 'B' 'C' ) do: [ :each | spec package: each ]",
  "spec package: 'Shop-' , self suffix",
  'self inherited: spec',
  'super baseline: spec',
])('does not guess at %s', (code) => {
  expect(read(common(`spec package: 'A'. ${code}`), 13)).toBeUndefined()
})

test('ends on a method that calls itself, and on a baseline that is cut anywhere', () => {
  const again = "again: spec spec package: 'A'. self again: spec"
  expect(read(common('self again: spec', again), 13)).toEqual(['A'])
  for (const { methods } of Object.values(BASELINES)) {
    const whole = methodsOf(methods)
    for (const [selector, source] of whole) {
      for (let end = 0; end < source.length; end += 3) {
        expect(() => read(new Map(whole).set(selector, source.slice(0, end)), 13)).not.toThrow()
      }
    }
  }
})
