import { tonel } from '../results/support.ts'

/** Writes and imports a package into a topic from `useStack`. */
export async function loadShop(user, home: string, files: Record<string, string>) {
  user.write(`src/${home}/package.st`, `Package { #name : '${home}' }\n`)
  for (const name in files) user.write(`src/${home}/${name}`, files[name])
  await user.sync('import')
}

const TILL = {
  initialize: 'super initialize.\n\tsum := 0',
  'add: amount': 'sum := sum + amount',
  sum: '^ sum',
  total: '^ self discounted: sum',
  'discounted: amount': '^ amount',
  'printOn: stream': "stream nextPutAll: 'till'",
}

export const till = (methods = {}) =>
  tonel('Till', 'Till', 'Object', { ...TILL, ...methods }, "\n\t#instVars : [\n\t\t'sum'\n\t],")

export const TILL_FILES = {
  ...till(),
  ...tonel('Till', 'BigTill', 'Till', { reset: '[ sum := 0 ] value' }),
  ...tonel('Till', 'TillTest', 'TestCase', {
    testTotal: 'self assert: (Till new add: 5) total equals: 5',
    testSum: 'self assert: Till new sum equals: 0',
    testPrint: "self assert: Till new printString equals: 'till'",
    testOther: 'self assert: true',
  }),
}

/** No test reaches the third statement. */
export const DISCOUNT = {
  'discounted: amount': '| unused |\n\tamount < 100 ifTrue: [ ^ amount ].\n\t^ amount - 10',
}
