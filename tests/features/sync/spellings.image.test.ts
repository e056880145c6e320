import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Folders, startFolders } from './folders.ts'
import { classText } from './support.ts'

describe.each([
  ['with our package', undefined],
  ['on the stock routes', 'eval'],
] as const)('%s', (_, without) => {
  let world: Folders
  beforeAll(async () => {
    world = await startFolders({ without })
  })
  afterAll(() => world?.stop())

  /** A topic with these files, in which `%` stands for a number that is this test's alone. */
  function project(files: Record<string, string>) {
    const number = String(1000 + world.nextNumber())
    const own = (text: string) => text.replaceAll('%', number)
    const topic = world.topic('Main')
    for (const [name, text] of Object.entries(files)) topic.write(own(name), own(text))
    const read = (name: string) => topic.read(own(name))?.replaceAll(number, '%')
    const readAll = () => Object.fromEntries(Object.keys(files).map((name) => [name, read(name)]))
    return { topic, own, read, readAll, sync: topic.sync() }
  }

  const trait = (name: string, more = '') =>
    `Trait { #name : #${name}, #category : #Kit% ${more}}\n`
  const pool = (name: string) => `Class { #name : #${name}, #superclass : #SharedPool }\n`
  const POT = `Class {
\t#name : 'Pot%',
\t#superclass : 'Object',
\t#traits : 'TA%+TB%',
\t#classVars : [ 'Spout', 'Handle' ],
\t#pools : [ 'PotZ%', 'PotA%' ],
\t#gs_options : [ 'dbTransient' ],
\t#category : 'Kit%-Elsewhere',
\t#package : 'Kit%',
\t#tag : 'Model',
}

{ #category : 'accessing', #vaVisibility : 'private' }
Pot% >> depth [^7]

"Pharo's own reader would lose the next method over this note."

Pot% >> width "see [1]"
[
\t^ 2
]

{ #category : '*Kit%' }
Pot% >> =other [ ^ true ]
`
  const KIT = {
    'Kit%/Pot%.class.st': POT,
    'Kit%/TA%.trait.st': trait('TA%', ", #classVars : [ 'K' ] "),
    'Kit%/TB%.trait.st': trait('TB%'),
    'Kit%/PotA%.class.st': pool('PotA%'),
    'Kit%/PotZ%.st': pool('PotZ%'),
    'Kit%/Row%.class.st': 'Class { #name : #Row%, #superclass : #Array, #category : #kit% }\n',
    'Kit%/Row%.extension.st':
      "Extension { #name : #Row% }\n{ #category : #'*Kit%' }\nRow% >> a []\n",
    'Kit%/script.st': 'Transcript show: 1',
  }

  test('what Pharo respells or drops is no difference, and an export keeps it', async () => {
    const { topic, own, readAll, sync } = project(KIT)
    const imported = await sync.apply('import', [])
    expect(imported.after.differences).toEqual([])
    expect(await world.pharo.source(own('Pot%>>width'))).toMatch(/\^ 2$/)
    expect((await sync.apply('export', [])).applied).toEqual([])
    expect(readAll()).toEqual(KIT)

    await world.type(own('Pot%'), 'depth', '^ 8')
    await world.pharo.defineClass(own('Pot%'), { comment: 'Holds tea.', instVars: ['lid'] })
    await sync.apply('export', [])
    const edited = POT.replace('[^7]', '[\n\t^ 8\n]').replace(
      '\t#classVars',
      "\t#instVars : [\n\t\t'lid'\n\t],\n$&",
    )
    expect(readAll()).toEqual({ ...KIT, 'Kit%/Pot%.class.st': `"\nHolds tea.\n"\n${edited}` })
    expect(await topic.differences()).toEqual([])
  })

  test('methods that Pharo exports unreadably reach the files as valid Tonel', async () => {
    const { topic, own, read, sync } = project({
      'Kit%/Pot%.class.st': classText('Pot%', {}, 'Object', 'Kit%'),
    })
    await sync.apply('import', [])
    for (const source of ['=other ^true', 'd^7', 'e"a doc"\n\t^ 7', 'f|t| t := 7. ^t']) {
      await world.pharo.compile(own('Pot%'), source, { protocol: 'a' })
    }
    await sync.apply('export', [])
    expect(read('Kit%/Pot%.class.st').split("\n{ #category : 'a' }\nPot% >> ").slice(1)).toEqual([
      '= other [ ^true\n]\n',
      'd [ ^7\n]\n',
      'e [ "a doc"\n\t^ 7\n]\n',
      'f [ |t| t := 7. ^t\n]\n',
    ])
    expect(await topic.differences()).toEqual([])
  })

  test.each([
    [
      'an extension with a plain protocol',
      'Link.extension.st',
      "Extension { #name : 'Link' }\n\n{ #category : 'converting' }\nLink >> kit% [\n\t^ 1\n]\n",
      "line 3: Link>>kit% has the protocol 'converting', so Pharo would put it in the package of Link. Write #category : '*Kit%'.",
    ],
    [
      "another package's protocol in a class file",
      'Pot%.class.st',
      classText('Pot%', { a: '^ 1' }, 'Object', 'Kit%').replace('accessing', '*Shed'),
      "line 8: Pot%>>a has the protocol '*Shed'",
    ],
    [
      'a class that names another package',
      'Pot%.class.st',
      classText('Pot%', {}, 'Object', 'Shed'),
      "line 5: Pot% is in the folder of Kit%, but its #package is Shed. Write #package : 'Kit%'",
    ],
  ])('%s is refused with the mend, and its file stays', async (_, name, text, refusal) => {
    const files = { [`Kit%/${name}`]: text }
    const { own, readAll, sync } = project(files)
    await expect(sync.apply('import', [])).rejects.toThrow(own(`Kit%/${name}, ${refusal}`))
    expect(await world.pharo.packages()).not.toContain(own('Kit%'))
    await sync.apply('export', [])
    expect(readAll()).toEqual(files)
  })

  test('a new package is written like its neighbours', async () => {
    const old = (name: string) =>
      `Class {\r\n\t#name : #${name}Pot%,\r\n\t#superclass : #Object,\r\n\t#category : #${name}%\r\n}\r\n`
    const { own, read, sync } = project({
      'A%/APot%.class.st': classText('APot%', {}, 'Object', 'A%'),
      'B%/BPot%.class.st': old('B'),
      'C%/CPot%.class.st': old('C'),
    })
    await world.pharo.load(own('New%'), own(classText('NewPot%', { a: '^ 1' }, 'Object', 'New%')))
    await sync.apply('export', [own('New%')])
    expect(read('New%/package.st')).toBe('Package { #name : #New% }\r\n')
    expect(read('New%/NewPot%.class.st')).toBe(
      `${old('New')}\r\n{ #category : #accessing }\r\nNewPot% >> a [\r\n\t^ 1\r\n]\r\n`,
    )
  })
})
