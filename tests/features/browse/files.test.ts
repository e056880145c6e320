import { expect, test } from 'vitest'
import { Hierarchy } from '../../../runner/features/browse/hierarchy.ts'
import { namesUsedIn } from '../../../runner/features/browse/names-used.ts'

test.each([
  ['a: b c: d ^ b at: (d max: 1) put: [ :x | x size ]', 'at:put: max: size'],
  ['a | one two | one := 1. two foo; bar: 2; baz. self qux: 3', 'bar: baz foo qux:'],
  ['a "self hidden" ^ \'x size\' , #with:with: , $( asString', ', asString with:with:'],
  ['a ^ { x first. y at: 1 } collect: [ :each | | t u | each | t ]', 'at: collect: first |'],
  ['a ^ [ :each || t u | each ] value: [ | v w | v ]', 'value:'],
  ['+ other ^ other negated', 'negated'],
  ['a ^ #(one two) size', 'one size two'],
])('the selectors in %s', (source, selectors) => {
  expect([...namesUsedIn(source).selectors].sort().join(' ')).toBe(selectors)
})

test('a class is used as a variable, and not in a comment or a string', () => {
  const { variables } = namesUsedIn('a "Bag" ^ Set with: \'Heap\' Size')
  expect([...variables]).toEqual(['Set'])
})

test('files that inherit in a circle still give a hierarchy', () => {
  const classes = ['A<B', 'B<A', 'C<A'].map(([name, , superclass]) => ({ name, superclass }))
  expect(new Hierarchy(classes).around('A')).toEqual([
    { name: 'B', depth: -1 },
    { name: 'A', depth: 0 },
    { name: 'C', depth: 1 },
  ])
})
