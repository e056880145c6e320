import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  findMentions,
  formatMention,
  mentionBeingTyped,
} from '../../../shared/smalltalk/mentions.ts'

const found = (text) =>
  findMentions(text).map((one) => (one.ref ? formatMention(one.ref) : one.name))

test.each([
  ['see @Foo.', ['@Foo']],
  ['(@Foo_Bar2), @Foo_Bar2 again', ['@Foo_Bar2']],
  ['@Foo>>at:put:, then', ['@Foo>>at:put:']],
  ['@Foo>>at: is slow', ['@Foo>>at:']],
  ['@Foo class >> #new?', ['@Foo class>>new']],
  ['the @Foo class is big', ['@Foo']],
  ['@Point>>+, @Point>><= and @Array>>,', ['@Point>>+', '@Point>><=', '@Array>>,']],
  ['@Foo>>_private_one; @Été', ['@Foo>>_private_one', '@Été']],
  ['`@Foo`', ['@Foo']],
  ['@sc-20261225-001.png.', ['sc-20261225-001.png']],
  ['ann@Example.com, a.b+@Example.com, 3@4, x@Y, (1+2)@Foo, @types/node, @ Foo', []],
])('%j mentions %j', (text, expected) => {
  expect(found(text)).toEqual(expected)
})

const word = fc.stringMatching(/^[a-z_][A-Za-z0-9_]{0,8}$/)
const ref = fc.record({
  className: fc.stringMatching(/^[A-Z][A-Za-z0-9_]{0,8}$/),
  classSide: fc.boolean(),
  selector: fc.oneof(
    word,
    fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => `${words.join(':')}:`),
    fc.stringMatching(/^[-+*/\\~<>=@%|&]{1,3}$/),
  ),
})

test('any method that is mentioned is found again, whatever stands around it', () => {
  const [before, after] = [
    fc.constantFrom('', 'see ', '(', '\n'),
    fc.constantFrom('', '.', ', and', ')', '?', ';'),
  ]
  fc.assert(
    fc.property(before, ref, after, (before, ref, after) => {
      expect(findMentions(before + formatMention(ref) + after)).toEqual([{ type: 'code', ref }])
    }),
  )
})

test.each([
  ['fix @', '@'],
  ['fix @Ord', '@Ord'],
  ['@Foo class>>at:p', '@Foo class>>at:p'],
  ['@sc-2026', '@sc-2026'],
  ['@Foo and', undefined],
  ['ann@Ex', undefined],
])('at the end of %j, %j is being typed', (text, typed) => {
  expect(mentionBeingTyped(`${text} rest`, text.length)?.typed).toBe(typed)
})
