import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { CLEAN, classFile, extensionFile, projectOn } from './project.ts'

const PACKAGES = ['Pa', 'Pb', 'Pc']
const CLASSES = ['Ca', 'Cb', 'Cc', 'Cd', 'Ce']
const some = <T>(values: T[]) => fc.constantFrom(...values)
const list = <T>(item: fc.Arbitrary<T>, length: number) =>
  fc.array(item, { minLength: length, maxLength: length })

/** Any valid project over the same few names, so that two in a row differ by every kind of move. */
const projects = fc.record({
  names: fc.shuffledSubarray(CLASSES, { minLength: 3 }),
  shapes: list(
    fc.record({
      home: some(PACKAGES),
      parent: fc.nat(),
      hasTrait: fc.boolean(),
      hasPool: fc.boolean(),
    }),
    CLASSES.length,
  ),
  holders: list(fc.nat(), 4),
  homes: list(some(PACKAGES), 3),
  methods: list(fc.record({ owner: fc.nat(), value: fc.nat(1) }), 2),
})

function filesOf({ names, shapes, holders, homes, methods }) {
  const [traitHome, poolHome, extensionHome] = homes
  const nameAt = (index: number) => names[index % names.length]
  const files = names.flatMap((name: string, at: number) => {
    const { home, parent, hasTrait, hasPool } = shapes[at]
    const [u, v, w, Shared] = holders.map((each) => nameAt(each) === name)
    const held = (variables) => Object.keys(variables).filter((each) => variables[each])
    const fields = {
      superclass: ['Object', ...names][parent % (at + 1)],
      instVars: held({ u, v }),
      classInstVars: held({ w }),
      classVars: held({ Shared }),
      pools: hasPool ? ['CPool'] : [],
      ...(hasTrait && { traits: 'TGreet' }),
    }
    const [own, added] = methods.map(({ owner, value }, index) =>
      nameAt(owner) === name ? [`${name} >> m${index} [ ^ ${value} ]`] : [],
    )
    const readers = held({ u, v, Shared, Limit: hasPool }).map(
      (each) => `${name} >> get${each} [ ^ ${each} ]`,
    )
    const isOwn = home === extensionHome
    return [
      classFile(home, name, fields, ...own, ...readers, ...(isOwn ? added : [])),
      ...(isOwn ? [] : added.map((code) => extensionFile(extensionHome, name, code))),
    ]
  })
  return [
    ...files,
    classFile(traitHome, 'TGreet', { kind: 'Trait' }, 'TGreet >> greet [ ^ 1 ]'),
    classFile(poolHome, 'CPool', { superclass: 'SharedPool', classVars: ['Limit'] }),
  ]
}

test.each([
  ['with our package', undefined, 40],
  ['on the stock routes', 'eval', 15],
] as const)(
  'one import turns any project into any other, %s',
  async (_, without, count) => {
    const pharo = await startImage({ without })
    const image = openImage({ url: pharo.url, clock: new FakeClock(), report: () => {} })
    onTestFinished(() => {
      image.close()
      return pharo.stop()
    })
    const { load, write, remove, contents } = projectOn(image, classFile('Pa', 'Ca'))
    for (const [step, project] of fc.sample(projects, { numRuns: count, seed: 13 }).entries()) {
      const before = contents()
      for (const path of Object.keys(before)) if (!path.endsWith('package.st')) remove(path)
      // The stock routes cannot move a trait.
      if (without) project.homes[0] = 'Pa'
      write(...filesOf(project))
      const story = `step ${step}\n${Object.values(before).join('')}\n=>\n${Object.values(contents()).join('')}`
      const { applied: _applied, ...result } = await load().catch((error) => ({
        applied: [],
        error,
      }))
      expect(result, story).toMatchObject(CLEAN)
    }
  },
  600_000,
)
