import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { OverwriteHistory } from '../../../runner/features/sync/history.ts'
import { Sync } from '../../../runner/features/sync/index.ts'
import { openImage } from '../../../runner/image/index.ts'
import type { Image } from '../../../runner/image/types.ts'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { ON_REAL_PHARO, startImage, type TestImage } from '../../support/pharo/driver.ts'
import { CLEAN, classFile, extensionFile, projectOn } from './project.ts'

describe.each([
  ['with our package', undefined],
  ['on the stock routes', 'eval'],
] as const)('%s', (_, without) => {
  const hasPackage = without === undefined
  let pharo: TestImage
  let image: Image

  beforeAll(async () => {
    pharo = await startImage({ without })
    image = openImage({ url: pharo.url, clock: new FakeClock(), report: () => {} })
    const { packageProblem } = await image.refresh()
    expect(packageProblem === undefined, packageProblem).toBe(hasPackage)
  })

  afterAll(() => {
    image?.close()
    return pharo?.stop()
  })

  const project = (...files: Record<string, string>[]) => projectOn(image, ...files)

  test("the human's methods that Tonel garbles outlast an import, and export readably", async () => {
    const { load, write, sync, sides, contents } = project(classFile('Kit', 'KitPot'))
    await load()
    const typed = {
      'KitPot>>=': '=other ^true',
      'KitPot>>d': 'd^7',
      'KitPot>>e': 'e|t| t := 7. ^t',
      'KitPot>>f': 'f"a doc"\n\t^ 7',
      'KitPot>>g': '"note"\ng\n\t^ 7',
    }
    for (const source of Object.values(typed)) await pharo.compile('KitPot', source)
    write(classFile('Kit', 'KitPot', {}, 'KitPot >> depth [^7]'))
    expect(await load()).toMatchObject({ notLoaded: [], applied: [{ name: 'KitPot>>depth' }] })
    const { 'KitPot>>depth': depth, ...kept } = await pharo.methods('Kit')
    expect(depth).toMatch(/^depth ?\^7$/)
    expect(kept).toEqual(typed)

    await sync.apply('export', [])
    expect(await sides()).toEqual([])
    const texts = [
      contents()['Kit/KitPot.class.st'],
      (await image.exportPackage('Kit')).get('KitPot.class.st'),
      await image.classSource('KitPot'),
    ]
    for (const text of texts) {
      expect(parseTonel(text, 'KitPot').methods).toHaveLength(6)
      expect(text).toContain('KitPot >> d [ ^7\n]')
    }
  })

  test('a new package with only extensions gets them all', async () => {
    const { load, expectExportChangesNothing } = project(
      classFile('Buoy', 'BuoyFloat'),
      extensionFile('Buoy-Extensions', 'BuoyFloat', 'BuoyFloat >> bob [ ^ 1 ]'),
      extensionFile('Jason', 'Link', 'Link >> jasonPrint [ ^ 1 ]', '*jason-printing'),
    )
    expect(await load()).toMatchObject(CLEAN)
    expect(Object.keys(await pharo.methods('Buoy-Extensions'))).toEqual(['BuoyFloat>>bob'])
    expect(Object.keys(await pharo.methods('Jason'))).toEqual(['Link>>jasonPrint'])
    expect((await pharo.packages()).filter((name) => /^jason(-|$)/i.test(name))).toEqual(['Jason'])
    expect(await pharo.hasClass('PharoRelayPlaceholder')).toBe(false)
    await expectExportChangesNothing()
  })

  test("an extension overrides a library's method, which the history keeps", async () => {
    await pharo.defineClass('LibPot', { package: 'Lib' })
    await pharo.compile('LibPot', 'percent ^ #library', { protocol: 'accessing' })
    const { sync, load } = project(extensionFile('Over', 'LibPot', 'LibPot >> percent [ ^ 1 ]'))
    const warnings = [expect.stringContaining('LibPot>>percent overrides the method of Lib')]
    expect(await load()).toMatchObject({ ...CLEAN, warnings })
    expect(await pharo.methods('Over')).toEqual({ 'LibPot>>percent': 'percent ^ 1' })
    const [entry] = await new OverwriteHistory(join(sync.srcDir, '../data'), sync.srcDir).list()
    expect(entry.definitions).toMatchObject([{ side: 'image', package: 'Lib' }])
    expect(JSON.stringify(entry)).toContain('^ #library')
  })

  test('pools, traits and superclasses load first, though the packages need each other', async () => {
    const uses = { superclass: 'ZedBase', pools: ['ZedPool'], traits: 'TZed' }
    const { load } = project(
      classFile('Ace', 'AceUser', uses, 'AceUser >> limit [ ^ Limit ]'),
      classFile('Ace', 'AceRoot'),
      classFile('Zed', 'ZedBase', { superclass: 'AceRoot' }),
      classFile('Zed', 'ZedPool', { superclass: 'SharedPool', classVars: ['Limit'] }),
      classFile('Zed', 'TZed', { kind: 'Trait' }, 'TZed >> greet [ ^ 1 ]'),
    )
    expect(await load()).toMatchObject(CLEAN)
    expect(await pharo.source('AceUser>>limit')).toContain('^ Limit')
  })

  test('a variable moves up into another package, and back down', async () => {
    const family = (top: string[], low: string[]) => [
      classFile('Attic', 'UpTop', { instVars: top }),
      classFile('Attic', 'UpMiddle', { superclass: 'UpTop' }),
      classFile(
        'Basement',
        'UpLow',
        { superclass: 'UpMiddle', instVars: low },
        'UpLow >> v [ ^ v ]',
      ),
    ]
    const { load, write } = project(...family(['w'], ['v']))
    await load()
    write(...family(['v'], ['w']))
    expect(await load()).toMatchObject({
      ...CLEAN,
      applied: [{ name: 'UpTop' }, { name: 'UpLow' }],
    })
    write(...family([], ['v', 'w']))
    expect(await load()).toMatchObject(CLEAN)
  })

  test('a variable that a superclass has too is refused, whichever class gains it', async () => {
    const { load, write, sides, expectExportChangesNothing } = project(
      classFile('Twice', 'TwicePot', { instVars: ['v'] }),
      classFile('Twice', 'TwicePan', { superclass: 'TwicePot', instVars: ['v'] }),
    )
    await expect(load()).rejects.toThrow(
      'Twice/TwicePan.class.st, line 1: TwicePan declares the variable v, which it inherits from TwicePot',
    )
    expect(await pharo.hasClass('TwicePot')).toBe(false)
    await expectExportChangesNothing()
    write(classFile('Twice', 'TwicePot'))
    await load()
    write(classFile('Twice', 'TwicePot', { instVars: ['v'] }))
    await expect(load()).rejects.toThrow('Twice/TwicePot.class.st, line 1: TwicePan declares')
    expect(await sides()).toEqual(['TwicePot files'])
  })

  test('one definition in two packages is refused, and no export deletes it', async () => {
    const { sync, load, contents, expectExportChangesNothing } = project(
      classFile('Gem', 'RsrPort', {}, 'RsrPort >> open [ ^ 1 ]'),
      classFile('Phar', 'RsrPort', {}, 'RsrPort >> open [ ^ 2 ]'),
    )
    const both = 'in Gem/RsrPort.class.st, line 1 and in Phar/RsrPort.class.st, line 1'
    await expect(load()).rejects.toThrow(`RsrPort is defined in two packages, ${both}`)
    expect(await pharo.hasClass('RsrPort')).toBe(false)
    await expectExportChangesNothing()

    expect(await sync.apply('import', ['Gem'])).toMatchObject(CLEAN)
    const files = contents()
    await pharo.defineClass('RsrPort', { package: 'Phar' })
    await pharo.compile('RsrPort', 'open ^ 2')
    await expect(sync.apply('export', [], 'image')).rejects.toThrow(both)
    expect(contents()).toEqual(files)
  })

  test('a class and a method move between packages, and removals follow', async () => {
    const pot = (home: string, ...methods: string[]) => classFile(home, 'MovePot', {}, ...methods)
    const [a, b, c] = ['a', 'b', 'c'].map((selector) => `MovePot >> ${selector} [ ^ 1 ]`)
    const { load, write, remove } = project(
      pot('From', a, b, c),
      classFile('From', 'MoveOld', {}, 'MoveOld >> x [ ^ 1 ]'),
      classFile('From', 'MoveOlder', { superclass: 'MoveOld' }),
      classFile('To', 'MoveOther'),
    )
    await load()
    for (const name of ['MovePot', 'MoveOld', 'MoveOlder']) remove(`From/${name}.class.st`)
    write(pot('To', a), extensionFile('From', 'MovePot', b))
    expect(await load()).toMatchObject(CLEAN)
    expect(Object.keys(await pharo.methods('To'))).toEqual(['MovePot>>a'])
    expect(Object.keys(await pharo.methods('From'))).toEqual(['MovePot>>b'])
    expect(await pharo.hasClass('MoveOld')).toBe(false)
  })

  test('a trait moves with our package, and is refused without', async () => {
    const trait = (home: string) =>
      classFile(home, 'TRoam', { kind: 'Trait' }, 'TRoam >> a [ ^ 1 ]')
    const { load, write, remove } = project(trait('Roam'), classFile('Rest', 'RestPot'))
    await load()
    remove('Roam/TRoam.trait.st')
    write(trait('Rest'))
    if (hasPackage) expect(await load()).toMatchObject(CLEAN)
    else await expect(load()).rejects.toThrow('cannot move the trait TRoam')
    const [home, other] = hasPackage ? ['Rest', 'Roam'] : ['Roam', 'Rest']
    expect(await pharo.methods(other)).toEqual({})
    expect((await image.exportPackage(home)).get('TRoam.trait.st')).toMatch(
      /^Trait {\s+#name : 'TRoam',\s+#category/,
    )
  })

  test('each initialize that fails is named, and the others run', async () => {
    const starter = (name: string, body: string) =>
      classFile('Boot', name, { classVars: ['Ran'] }, `${name} class >> initialize [ ${body} ]`)
    const { load } = project(
      starter('BootA', '1 / 0'),
      starter('BootB', "Warning signal: 'careful'. Ran := true"),
      starter('BootC', "self error: 'no disk'"),
    )
    const { notLoaded, warnings, after } = await load()
    const failed = (name: string, error: string) => ({
      name: `${name} class>>initialize`,
      package: 'Boot',
      file: `Boot/${name}.class.st`,
      line: 3,
      // A real image adds the stack on further lines.
      cause: expect.stringMatching(`^It loaded, but running it failed: ${error}(\n|$)`),
    })
    expect(notLoaded).toEqual([failed('BootA', 'ZeroDivide'), failed('BootC', 'Error: no disk')])
    expect(warnings).toEqual(hasPackage ? ['BootB class>>initialize: Warning: careful'] : [])
    expect(after.differences).toEqual([])
    if (ON_REAL_PHARO) expect(await pharo.evaluate('BootB classPool at: #Ran')).toBe(true)
  })

  test('a syntax error is refused beforehand, and a loose header loads', async () => {
    const loose = "Class { #name : 'SynPot', #superclass : 'Object', }\n"
    const file = (body: string) => ({
      'Syn/SynPot.class.st': `${loose}\nSynPot >> a [ ^ 1 ]\n"a note"\nSynPot >> b [\n\t${body}\n]\n`,
    })
    const { load, write } = project(file('^ 2 + )'))
    await expect(load()).rejects.toThrow(/^Syn\/SynPot.class.st, line 6: in SynPot>>b/)
    expect(await pharo.hasClass('SynPot')).toBe(false)
    write(file('^ 2'))
    expect(await load()).toMatchObject(CLEAN)
    expect(Object.keys(await pharo.methods('Syn')).sort()).toEqual(['SynPot>>a', 'SynPot>>b'])
  })

  test("what Pharo makes of a class is named, and is not taken for the human's edit", async () => {
    const { load, write, sides, expectExportChangesNothing } = project(
      classFile('Rows', 'ShapeRow', { superclass: 'Array' }),
      classFile('Rows', 'ShapeLine', { superclass: 'ShapeRow' }),
      classFile('Shape', 'ShapeCell', { superclass: 'ShapeRow' }),
      classFile('Shape', 'ShapeWeak', { instVars: ['#w => WeakSlot'] }),
    )
    const { notLoaded, warnings, applied } = await load()
    expect(notLoaded).toMatchObject([
      { file: 'Shape/ShapeCell.class.st', line: 1, cause: expect.stringContaining("'variable'") },
    ])
    expect(applied.map(({ name }) => name)).toEqual(['ShapeLine', 'ShapeRow', 'ShapeWeak'])
    expect(warnings).toEqual([expect.stringContaining('Pharo wrote ShapeWeak>>initialize')])
    expect(await sides()).toEqual(['ShapeCell files', 'ShapeWeak>>initialize files'])
    await expectExportChangesNothing()
    write(classFile('Shape', 'ShapeCell', { superclass: 'ShapeRow', type: 'variable' }))
    expect(await sides()).toEqual(['ShapeWeak>>initialize files'])
    write(classFile('Rows', 'ShapeLine', { superclass: 'ShapeRow', instVars: ['a'] }))
    expect(await load()).toMatchObject(CLEAN)
  })

  test.runIf(ON_REAL_PHARO)(
    'what only Pharo can refuse is named, and stays to import',
    async () => {
      const { load, sides, expectExportChangesNothing } = project(
        classFile('Odd', 'OddName', { classInstVars: ['name'] }, 'OddName >> a [ ^ 1 ]'),
        classFile('Odd', 'OddPot', {}, 'OddPot >> a [ ^ 1 ]', 'OddPot >> b: x [\n\tx := 1\n]'),
      )
      const { notLoaded } = await load()
      expect(notLoaded.map(({ name, file, line }) => `${file}:${line} ${name}`)).toEqual([
        'Odd/OddName.class.st:1 OddName',
        'Odd/OddName.class.st:3 OddName>>a',
        'Odd/OddPot.class.st:6 OddPot>>b:',
      ])
      expect(notLoaded[2].cause).toMatch(/read-only/i)
      expect(await sides()).toEqual(['OddName files', 'OddName>>a files', 'OddPot>>b: files'])
      await expectExportChangesNothing()
    },
  )

  test('an edit made since the look is not overwritten', async () => {
    const pot = (body: string) => classFile('Race', 'RacePot', {}, `RacePot >> a [ ${body} ]`)
    const { sync, load, write, sides } = project(pot('^ 0'))
    await load()
    write(pot('^ #agent'))
    // The plan is drawn up after the look, and first reads what it is to change.
    const racing: Image = {
      ...image,
      as: () => ({
        ...image,
        loader: {
          ...image.loader,
          read: (refs) =>
            pharo.compile('RacePot', 'a ^ #human').then(() => image.loader.read(refs)),
        },
      }),
    }
    const racer = new Sync({
      image: racing,
      srcDir: sync.srcDir,
      dataDir: join(sync.srcDir, '../data'),
    })
    await expect(racer.apply('import', [])).rejects.toThrow('changed in the image during the sync')
    expect(await pharo.source('RacePot>>a')).toBe('a ^ #human')
    expect(await sides()).toEqual(['RacePot>>a conflict'])
  })

  test.skipIf(ON_REAL_PHARO)('an edit made during the load is kept, as a conflict', async () => {
    const pot = (instVars: string[], body: string) =>
      classFile('Mid', 'MidPot', { instVars }, `MidPot >> a [ ${body} ]`)
    const { load, write, sides } = project(pot([], '^ 0'))
    await load()
    write(pot(['v'], '^ #agent'))
    pharo.standIn.duringImport = () => {
      pharo.standIn.duringImport = undefined
      return pharo.compile('MidPot', 'a ^ #human')
    }
    const { notLoaded } = await load()
    expect(notLoaded).toMatchObject([
      { name: 'MidPot>>a', cause: expect.stringContaining('edited') },
    ])
    expect(await pharo.source('MidPot>>a')).toBe('a ^ #human')
    expect(await sides()).toEqual(['MidPot>>a conflict'])
  })

  test.runIf(hasPackage)('undeclared names are listed, also those left behind', async () => {
    const pot = (instVars: string[], ...more: string[]) =>
      classFile('Und', 'UndPot', { instVars }, 'UndPot >> a [ ^ v + UndPan new ]', ...more)
    const { load, write, remove } = project(
      pot(['v'], 'UndPot >> b [ zork := UndNope new ]'),
      classFile('Und', 'UndPan'),
    )
    expect((await load()).undeclared).toEqual([
      { name: 'UndNope', in: 'UndPot>>b' },
      { name: 'zork', in: 'UndPot>>b' },
    ])
    write(pot([]))
    remove('Und/UndPan.class.st')
    expect(await load()).toMatchObject({
      warnings: [],
      undeclared: [
        { name: 'UndPan', in: 'UndPot>>a' },
        { name: 'v', in: 'UndPot>>a' },
      ],
    })
  })

  test.runIf(hasPackage && !ON_REAL_PHARO)('only the changed method is sent', async () => {
    const pot = (body: string) =>
      classFile('Big', 'BigPot', {}, `BigPot >> a [ ${body} ]`, 'BigPot >> untouched [ ^ 1 ]')
    const { load, write } = project(pot('^ 1'))
    await load()
    write(pot('^ 2'))
    const start = pharo.standIn.calls.length
    await load()
    const sent = JSON.stringify(pharo.standIn.calls.slice(start))
    expect(sent).toContain('a ^ 2')
    expect(sent).not.toMatch(/untouched|import-package|list-packages/)
  })

  test.runIf(ON_REAL_PHARO)('a class that moves keeps its identity and its instances', async () => {
    const low = (home: string, instVars: string[]) =>
      classFile(home, 'LiveLow', { superclass: 'LiveTop', instVars }, 'LiveLow >> v [ ^ v ]')
    const { load, write, remove } = project(classFile('Here', 'LiveTop'), low('There', ['v']))
    await load()
    await pharo.evaluate(
      'Smalltalk at: #LiveOne put: (LiveLow new instVarNamed: #v put: 7; yourself). nil',
    )
    remove('There/LiveLow.class.st')
    write(classFile('Here', 'LiveTop', { instVars: ['v'] }), low('Here', []))
    expect(await load()).toMatchObject(CLEAN)
    expect(await pharo.evaluate('{ LiveOne class == LiveLow. LiveOne v }')).toEqual([
      true,
      hasPackage ? 7 : null,
    ])
  })
})
