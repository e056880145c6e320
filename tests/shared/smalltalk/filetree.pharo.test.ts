// Holds our reader and writer against Pharo's own, mostly on packages that every image has.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { differingKeys, PackageFolder, Snapshot } from '../../../runner/features/sync/index.ts'
import { readTree, writeTree } from '../../support/filetree.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'

const KIT = [
  "Trait { #name : #TKit, #instVars : [ 'a' ], #category : #Kit }\nTKit classSide >> b [ ^ 1 ]",
  `Class { #name : #KitPot, #superclass : #Object, #traits : 'TKit', #classTraits : 'TKit classTrait',
    #classInstVars : [ 'c' ], #category : #'Kit-Model' }`,
  "Class { #name : #KitPan, #superclass : #Object, #instVars : [ '#d => WeakSlot' ], #category : #Kit }",
]

let pharo: TestImage
beforeAll(async () => {
  pharo = await startImage({ packages: { Kit: KIT } })
})
afterAll(() => pharo?.stop())

/** Between them they have operators, extensions, traits, pools, layouts and special slots. */
const PACKAGES = ['Collections-Unordered', 'System-Time', 'Zinc-Character-Encoding-Core', 'Kit']

test.each(PACKAGES)('%s goes both ways', async (name) => {
  const dir = mkdtempSync(join(tmpdir(), 'filetree-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const [theirs, ours] = [join(dir, 'theirs'), join(dir, 'ours')]
  for (const each of [theirs, ours])
    writeTree(each, { '.filetree': '{ "packageExtension" : ".package" }' })
  const repository = (path) => `(MCFileTreeRepository new directory: '${path}' asFileReference)`
  const inImage = new Snapshot(new Map(Object.entries(await pharo.files(name))))

  await pharo.evaluate(`${repository(theirs)} basicStoreVersion: (MCVersion
    package: (MCPackage named: '${name}')
    info: (MCVersionInfo name: '${name}-test.1' id: UUID new message: '' date: Date today
      time: Time now ancestors: #() stepChildren: #())). true`)
  expect(differingKeys(await new PackageFolder(theirs, name).read(), inImage)).toEqual([])

  await (await new PackageFolder(ours, name).prepare(new Map(), inImage.texts))()
  const codeFiles = (path) =>
    Object.keys(readTree(path))
      .filter((file) => !/monticello\.meta|methodProperties|\.\.\d\.st$/.test(file))
      .sort()
  expect(codeFiles(ours)).toEqual(expect.arrayContaining(codeFiles(theirs)))
  const definitionsIn = (path) =>
    pharo.evaluate(`((${repository(path)} versionFromFileNamed: '${name}.package') snapshot definitions
      reject: #isOrganizationDefinition thenCollect: [ :each |
        each isMethodDefinition
          ifTrue: [ each summary , each protocol , (each source reject: #isSeparator) ]
          ifFalse: [ each source , each comment trimBoth withUnixLineEndings ] ]) asArray sort`)
  expect(await definitionsIn(ours)).toEqual(await definitionsIn(theirs))
})
