import { expect, test } from 'vitest'
import { useStack } from '../undo/support.ts'
import { openShapes } from './support.ts'

const world = useStack()

const square = (action: string, fields = {}) => ({ action, className: 'Square§', ...fields })
const shape = (action: string, fields = {}) => ({ action, className: 'Shape§', ...fields })
const RENAME = square('renameMethod', { selector: 'area§', newName: 'surface§' })

test.each([
  [shape('renameClass', { newName: 'Figure§' }), 'Square§', "#superclass : 'Figure§'"],
  [RENAME, 'Square§', '^ self surface§ * 2'],
  [shape('renameMethod', { selector: 'name', newName: 'title§' }), 'Shape§', '>> title§ ['],
  [square('renameVariable', { variable: 'side', newName: 'edge' }), 'Square§', '^ edge * edge'],
  [shape('renameVariable', { variable: 'Unit', newName: 'Scale' }), 'Shape§', '^ Scale'],
  [
    square('renameVariable', { selector: 'grow§:', variable: 'next', newName: 'sum' }),
    'Square§',
    'side := sum',
  ],
  [
    square('extractMethod', { selector: 'grow§:', code: 'side + amount', newName: 'plus§:' }),
    'Square§',
    'next := self plus§: amount',
  ],
  [square('inlineMethod', { selector: 'area§' }), 'Square§', '^ side * side * 2'],
  [
    square('inlineMethod', { selector: 'double§', code: 'self area§' }),
    'Square§',
    '^ side * side * 2',
  ],
  [square('moveMethod', { selector: 'one§', target: 'Pen§' }), 'Pen§', '>> one§ ['],
  [
    square('moveMethod', { selector: 'one§', target: 'Square§ class' }),
    'Square§',
    'class >> one§ [',
  ],
  [
    shape('moveMethod', { selector: 'stroke§', target: 'Pen§', variable: 'pen' }),
    'Pen§',
    '^ self width§ * 2',
  ],
  [square('pushUp', { selector: 'one§' }), 'Shape§', '>> one§ ['],
  [square('pushUp', { selector: 'area§' }), 'Shape§', "'side'"],
  [square('pushUp', { variable: 'side' }), 'Shape§', "'side'"],
  [shape('pushDown', { selector: 'unit§' }), 'Circle§', '>> unit§ ['],
  [shape('pushDown', { variable: 'spare' }), 'Circle§', "'spare'"],
  [
    square('addParameter', {
      selector: 'area§',
      newName: 'area§:',
      variable: 'scale',
      code: 'Float pi',
    }),
    'Square§',
    'self area§: Float pi',
  ],
  [square('removeParameter', { selector: 'skip§:', variable: 'unused' }), 'Square§', '>> skip§ ['],
])('%j is previewed, synced and undone', async (refactoring, className, text) => {
  const shapes = await openShapes(world)
  const preview = await shapes.preview(refactoring)
  expect(await shapes.status()).toEqual([])
  expect(shapes.isAsAtStart()).toBe(true)

  expect(await shapes.apply(refactoring, preview)).toBe(preview.count)
  expect(shapes.file(className)).toContain(shapes.named(text))
  expect(await shapes.status()).toEqual([])
  await expect.poll(() => shapes.cards().length).toBe(1)
  // A renamed class takes its methods along, so its card lists more.
  if (refactoring.action !== 'renameClass') {
    expect(shapes.changed().sort()).toEqual(preview.diffs.map(({ name }) => name).sort())
  }

  await shapes.undo()
  expect(shapes.isAsAtStart()).toBe(true)
  expect(await shapes.status()).toEqual([])
})

test('what cannot be done is refused with its cause', async () => {
  const shapes = await openShapes(world)
  const refusals = [
    [{ ...RENAME, className: 'Nowhere' }, 'no class Nowhere'],
    [{ ...RENAME, selector: 'absent' }, 'no method #absent'],
    [{ ...RENAME, newName: "a'. b" }, 'not a valid selector'],
    [{ ...RENAME, newName: 'at:put:' }, 'must take 0 arguments'],
    [{ ...RENAME, className: 'Object', selector: 'yourself' }, "not among the topic's packages"],
    [shape('renameClass', { newName: 'Object' }), 'Object'],
    [square('renameVariable', { variable: 'side', newName: 'self' }), 'reserved word'],
    [square('renameVariable', { variable: 'pen', newName: 'quill' }), 'does not define'],
    [square('extractMethod', { selector: 'area§', code: 'side', newName: 'x' }), 'more than once'],
    [
      square('extractMethod', { selector: 'grow§:', code: 'side + amount', newName: 'x' }),
      'takes amount',
    ],
    [
      square('extractMethod', { selector: 'area§', code: 'side * side', newName: 'yourself' }),
      'already has',
    ],
    [square('inlineMethod', { selector: 'one§' }), 'nowhere to inline'],
    [square('moveMethod', { selector: 'area§', target: 'Pen§' }), 'uses side'],
    [
      shape('moveMethod', {
        selector: 'stroke§',
        target: 'Pen§',
        variable: 'pen',
        newName: 'width§',
      }),
      'already defined',
    ],
    [shape('pushUp', { selector: 'label§' }), "not among the topic's packages"],
    [square('moveMethod', { selector: 'one§', target: 'Point' }), "outside the topic's packages"],
    [shape('pushDown', { variable: 'pen' }), 'use pen'],
    [square('pushDown', { selector: 'one§' }), 'no subclasses'],
    [square('removeParameter', { selector: 'grow§:', variable: 'amount' }), 'still referenced'],
  ]
  for (const [refactoring, cause] of refusals) {
    const message = await shapes.preview(refactoring).catch((error) => error.message)
    expect.soft(message).toMatch(new RegExp(`^Nothing was changed.*${cause}`))
  }
  expect(await shapes.status()).toEqual([])
})

test('a preview that no longer holds is not applied', async () => {
  const shapes = await openShapes(world)
  const preview = await shapes.preview(RENAME)
  await world.image.compile(shapes.named('Pen§'), shapes.named('of: it\n\t^ it area§'))
  await expect(shapes.apply(RENAME, preview)).rejects.toThrow(/Pen\d+>>of:. Export first/)
  await shapes.sync('export')
  await expect(shapes.apply(RENAME, preview)).rejects.toThrow('Preview it again')
  expect(shapes.file('Square§')).not.toContain('surface')
})

test('edits in the files must be imported first, and other edits in the image stay there', async () => {
  const shapes = await openShapes(world)
  const path = shapes.named('src/Shapes§/Pen§.class.st')
  shapes.write(path, shapes.file('Pen§').replace('^ 3', '^ 4'))
  await expect(shapes.preview(RENAME)).rejects.toThrow('Import first')
  await shapes.sync('import')
  await world.image.compile(shapes.named('Pen§'), 'draft\n\t^ 0')
  await shapes.apply(RENAME, await shapes.preview(RENAME))
  expect(await shapes.status()).toEqual([shapes.named('Pen§>>draft image')])
})

test('an agent is stopped by a warning until it confirms, and its turn can be undone', async () => {
  const shapes = await openShapes(world)
  const tools = await shapes.tools()
  const call = (fields) => tools.answer('pharo_refactor', shapes.request(fields))
  const risky = shape('renameMethod', { selector: 'name', newName: 'title§' })
  await shapes.turn(async () => {
    expect(await call({ ...RENAME, preview: true })).toContain(shapes.named('+\t^ self surface§'))
    const warned = await call(risky)
    expect(warned).toContain('Warning: Senders in other packages keep the old selector')
    expect(shapes.isAsAtStart()).toBe(true)
    const [, confirm] = /confirm: "(\w+)"/.exec(warned)
    expect(await call({ ...risky, confirm })).toMatch(/^Refactored 2 definitions/)
    expect(await call(RENAME)).toMatch(/^Refactored 3 definitions/)
  })
  expect(shapes.changed()).toHaveLength(5)
  await shapes.undo()
  expect(shapes.isAsAtStart()).toBe(true)
  expect(await shapes.status()).toEqual([])
})

test("a rename takes in traits and the topic's extensions, and spares other packages", async () => {
  const { named, home, ...shapes } = await openShapes(world)
  const { image } = world
  await image.evaluate(
    named(`Smalltalk classInstaller make: [ :b | b name: #TSized§; beTrait; package: '${home}' ].
    Smalltalk classInstaller make: [ :b | b name: #Box§; traitComposition: (Smalltalk at: #TSized§); package: '${home}' ]. nil`),
  )
  await image.compile(named('TSized§'), named('sizeOf: it\n\t^ it area§'))
  await image.compile('Point', named('area§\n\t^ x * y'), { protocol: `*${home}` })
  await image.load(named('Other§'))
  await image.compile(named('Pen§'), named('other\n\t^ self area§'), { protocol: named('*Other§') })
  await shapes.sync('export')

  const preview = await shapes.preview(RENAME)
  expect(preview.warnings).toEqual([
    named('Senders in other packages keep the old selector: Pen§>>other.'),
  ])
  await shapes.apply(RENAME, preview)
  expect(shapes.read(`src/${home}/Point.extension.st`)).toContain(named('Point >> surface§'))
  expect(shapes.read(named('src/Shapes§/TSized§.trait.st'))).toContain(named('it surface§'))
  expect(shapes.file('Box§')).not.toContain('sizeOf:')
  expect(await image.source(named('Pen§>>other'))).toContain(named('self area§'))
  await expect(
    shapes.preview({ action: 'renameClass', className: 'Pen§', newName: 'Quill§' }),
  ).rejects.toThrow(named('Pen§ (Other§)'))

  const trait = { action: 'renameClass', className: 'TSized§', newName: 'TBig§' }
  await shapes.apply(trait, await shapes.preview(trait))
  expect(shapes.file('Box§')).toContain(named("#traits : 'TBig§'"))
  expect(await shapes.status()).toEqual([])
})

test('a new selector that would override an inherited one is warned of', async () => {
  const shapes = await openShapes(world)
  const { warnings } = await shapes.preview({ ...RENAME, newName: 'yourself' })
  expect(warnings.join()).toContain('yourself')
})

test('a live object keeps a renamed variable, and is known to lose a moved one', async () => {
  const { named, preview, apply } = await openShapes(world)
  const evaluate = (code: string) => world.image.evaluate(named(code))
  await evaluate(
    'Smalltalk at: #Kept§ put: (Square§ new instVarNamed: #side put: 7; yourself). nil',
  )
  const rename = square('renameVariable', { variable: 'side', newName: 'edge' })
  await apply(rename, await preview(rename))
  expect(await evaluate('Kept§ double§')).toBe(98)

  const move = square('pushUp', { variable: 'edge' })
  const moved = await preview(move)
  expect(moved.warnings.at(-1)).toContain('What edge holds now')
  await apply(move, moved)
  expect(await evaluate('(Kept§ instVarNamed: #edge) isNil')).toBe(true)
})
