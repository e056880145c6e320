import { expect, test } from 'vitest'
import { checkRefactoring } from '../../../shared/features/refactor/actions.ts'

test('names lose their spaces and their hash, code keeps its hash, and blank fields go', () => {
  const given = {
    selector: ' #at: ',
    newName: '#at:put:',
    variable: 'it',
    code: '#none',
    target: '',
  }
  expect(checkRefactoring({ action: 'addParameter', className: ' Cart ', ...given })).toEqual({
    action: 'addParameter',
    className: 'Cart',
    ...{ selector: 'at:', newName: 'at:put:', variable: 'it', code: '#none' },
  })
})

test.each([
  ['removeFromSystem', {}, 'There is no refactoring removeFromSystem. Use renameClass'],
  ['renameMethod', { selector: 'a', newName: ' ' }, 'needs selector, newName'],
  ['renameClass', { selector: 'a', newName: 'B' }, 'takes no selector'],
  ['pushUp', {}, 'either a selector or a variable'],
  ['pushDown', { selector: 'a', variable: 'b' }, 'either a selector or a variable'],
  ['moveMethod', { selector: 'a', target: 'B', newName: 'c' }, 'through a variable'],
])('%s with %j is refused', (action, fields, message) => {
  expect(() => checkRefactoring({ action, className: 'Cart', ...fields })).toThrow(message)
})
