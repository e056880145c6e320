// The check of our Smalltalk trusts the tables in .ci/pharo-names, so they are held to Pharo here.
import { readdirSync, readFileSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'

const FOLDER = '.ci/pharo-names'

let image: TestImage
beforeAll(async () => {
  image = await startImage()
})
afterAll(() => image?.stop())

function holds([owner, kind, name]: string[]) {
  const found = `(Smalltalk globals at: #${owner})`
  if (kind === 'superclass') return `${found} superclass name = #${name}`
  return `(${found} ${kind}Side lookupSelector: #'${name}') ifNil: [ false ] ifNotNil: [ :method | method isDeprecated not ]`
}

test.for(readdirSync(FOLDER))('Pharo has every name in %s', async (file, { skip }) => {
  const lines = readFileSync(`${FOLDER}/${file}`, 'utf8').trim().split('\n')
  const rows = lines.map((line) => line.split('\t'))
  if (!(await image.hasClass(rows[0][0]))) skip(`This image has no ${rows[0][0]}.`)
  const found = await image.evaluate(`{ ${rows.map(holds).join('. ')} }`)
  expect(lines.filter((_, index) => found[index] !== true)).toEqual([])
})
