import { expect } from 'vitest'
import { packageText } from '../sync/support.ts'

let count = 0

function classFile(home, name, superclass, fields, methods) {
  const head = [`#name : '${name}'`, `#superclass : '${superclass}'`, ...fields]
  const tail = [`#category : '${home}'`, `#package : '${home}'`]
  const bodies = methods.map(
    ([pattern, body]) => `{ #category : 'work' }\n${name} >> ${pattern} [\n\t${body}\n]\n`,
  )
  return [`Class {\n\t${[...head, ...tail].join(',\n\t')}\n}\n`, ...bodies].join('\n')
}

/** A topic with three shapes and a pen. Their names and selectors end in the same new number. */
export async function openShapes(world) {
  const n = ++count
  const named = (text: string) => text.replaceAll('§', `${n}`)
  const home = `Shapes${n}`
  const list = (kind, ...names) => `#${kind} : [\n\t\t'${names.join("',\n\t\t'")}'\n\t]`
  const classes = {
    'Shape§': [
      'Object',
      [list('instVars', 'pen', 'spare'), list('classVars', 'Unit')],
      [
        ['label§', "^ 'shape'"],
        ['name', '^ self label§'],
        ['stroke§', '^ pen width§ * 2'],
        ['unit§', '^ Unit'],
      ],
    ],
    'Square§': [
      'Shape§',
      [list('instVars', 'side')],
      [
        ['area§', '"Côté × côté"\n\t^ side * side'],
        ['double§', '^ self area§ * 2'],
        ['grow§: amount', '| next |\n\tnext := side + amount.\n\tside := next'],
        ['one§', '^ 1'],
        ['reset§', 'self grow§: 1; skip§: 2'],
        ['skip§: unused', '^ 0'],
      ],
    ],
    'Circle§': ['Shape§', [], [['one§', '^ 1']]],
    'Pen§': ['Object', [], [['width§', '^ 3']]],
  }
  const files = Object.entries(classes).map(([name, rest]) => [
    named(`src/${home}/${name}.class.st`),
    named(classFile(home, name, ...rest)),
  ])
  await world.image.load(
    home,
    files.map(([, text]) => text),
  )
  const user = await world.open({ packages: [home] })
  user.write(`src/${home}/package.st`, packageText(home))
  for (const [path, text] of files) user.write(path, text)
  expect(await user.status()).toEqual([])
  const request = (fields) => JSON.parse(named(JSON.stringify(fields)))
  const preview = (fields) =>
    world.client.query(user.info.runner, 'previewRefactoring', {
      topic: user.info.id,
      ...request(fields),
    })
  return {
    ...user,
    ...{ named, request, preview, home },
    file: (name: string) => user.read(named(`src/${home}/${name}.class.st`)),
    isAsAtStart: () => files.every(([path, text]) => user.read(path) === text),
    apply: (fields, { fingerprint }) =>
      user.topic.control('refactor', { ...request(fields), fingerprint }),
  }
}
