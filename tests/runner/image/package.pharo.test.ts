// Our SUnit tests, each as a test of its own, and `doctor`.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { ourPackage } from '../../../runner/image/package-files.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { readTonel } from '../../support/pharo/tonel-reader.ts'
import { startStack } from '../../support/stack.ts'

const sunitTests = [...(await ourPackage('Tests'))]
  .filter(([file]) => file.endsWith('Test.class.st'))
  .flatMap(([, text]) => readTonel('PharoRelay-Tests', text).methods)
  .filter(({ classSide, selector }) => !classSide && /^test\w*$/.test(selector))

describe('SUnit', () => {
  let image: TestImage
  beforeAll(async () => {
    image = await startImage()
    await image.load('PharoRelay-Core', await ourPackage('Core'))
    await image.load('PharoRelay-Tests', await ourPackage('Tests'))
  })
  afterAll(() => image?.stop())

  test('the tests below are all that Pharo finds', async () => {
    const count = `(Smalltalk packageOrganizer packageNamed: 'PharoRelay-Tests') definedClasses asArray
      inject: 0 into: [ :sum :each | sum + (each isTestCase ifTrue: [ each testSelectors size ] ifFalse: [ 0 ]) ]`
    expect(await image.evaluate(count)).toBe(sunitTests.length)
  })

  test.each(sunitTests)('$className>>$selector', async ({ className, selector }) => {
    // Unlike `run`, this lets a failure through with its message.
    expect(await image.evaluate(`(${className} selector: #${selector}) runCaseManaged. true`)).toBe(
      true,
    )
  })
})

test('doctor finds nothing wrong', async () => {
  const image = await startImage()
  onTestFinished(() => image.stop())
  const stack = await startStack({ pharo: image })
  onTestFinished(() => stack.stop())
  const { code, json } = await stack.cli('doctor', '--json')
  expect(json.filter(({ status }) => status === 'failed')).toEqual([])
  const passed = json.filter(({ status }) => status === 'ok').map(({ check }) => check)
  expect(passed).toEqual(
    expect.arrayContaining(['image', 'package', 'round trip', 'tools', 'exposure']),
  )
  expect(code).toBe(0)
})
