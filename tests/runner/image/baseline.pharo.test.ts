// Loads our packages by hand, as the manual says.
import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { stringLiteral } from '../../../shared/smalltalk/literal.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { statusOf } from '../../support/pharo/status-of.ts'

const FOLDER = resolve('dist/smalltalk')
const NEEDS = {
  'PharoRelay-Browser': 'ClyFullBrowserClassContext',
  'PharoRelay-UI': 'SpPresenter',
  'PharoRelay-UI-Tests': 'SpPresenter',
}

/** A warning, such as of a missing superclass, fails the load. */
async function loadWith(message: string) {
  const image = await startImage()
  onTestFinished(() => image.stop())
  await image.evaluate(`[ Metacello new
      baseline: 'PharoRelay'; repository: ${stringLiteral(`tonel://${FOLDER}`)}; ${message} ]
    on: Warning do: [ :warning | Error signal: warning description ]. nil`)
  const loaded = (await image.packages()).filter((name) => name.startsWith('PharoRelay-'))
  return { image, loaded }
}

test('the baseline loads every package that the image can take, and closes it to pages', async () => {
  const { image, loaded } = await loadWith('load')
  const expected = []
  for (const name of readdirSync(FOLDER).filter((each) => each.startsWith('PharoRelay-'))) {
    if (await image.hasClass(NEEDS[name] ?? 'Object')) expected.push(name)
  }
  expect(loaded).toEqual(expected.sort())
  const undeclared = `Undeclared keys asArray select: [ :each | each beginsWith: 'PharoRelay' ]`
  expect(await image.evaluate(undeclared)).toEqual([])

  const fromPage = () => statusOf(`${image.url}/eval`, { origin: 'https://example.com' }, '3 + 4')
  expect(await fromPage()).toBe(403)
  await image.save()
  await image.restart()
  expect(await fromPage()).toBe(403)
})

test('the group `headless` has all that needs no screen', async () => {
  const { loaded } = await loadWith("load: 'headless'")
  expect(loaded).toEqual(['PharoRelay-Client', 'PharoRelay-Core', 'PharoRelay-Scripting'])
})
