import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { textOfExcerpt } from '../../../runner/features/sync/excerpt.ts'
import { ON_REAL_PHARO } from '../../support/pharo/driver.ts'
import { type Folders, startFolders } from './folders.ts'

const SELECTORS = ['a', 'b', 'c']
const STEPS = 40
const RUNS = Number(process.env.RUNS ?? (ON_REAL_PHARO ? 5 : 15))

const WEIGHTS = {
  ...{ editFile: 5, removeFromFile: 1, compile: 2, type: 4, removeFromImage: 1 },
  ...{ import: 5, export: 5, save: 1, restartImage: 1, restartRunner: 1 },
}
const step = fc.record({
  action: fc.oneof(
    ...Object.entries(WEIGHTS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) })),
  ),
  who: fc.constantFrom(0, 1),
  selector: fc.constantFrom(...SELECTORS),
  keep: fc.constantFrom(undefined, 'image', 'files'),
  /** Without a look after a step, the next sync meets several changes at once. */
  look: fc.boolean(),
})

/** Each body names its writer and is written once, so it can be told wherever it turns up. */
async function play(world: Folders, steps) {
  const number = world.nextNumber()
  const [home, cart] = [`Shop${number}`, `Cart${number}`]
  const topics = [world.topic('first'), world.topic('second')]
  const inImage = () => world.bodies(home, cart)
  let written = 0
  /** The methods that the human has ever removed. Only those may leave a folder by a sync. */
  const removedByHuman = new Set<string>()
  for (const topic of topics) topic.writeClass(home, cart, { a: '^ #start0', b: '^ #start1' })
  await topics[0].sync().apply('import', [])
  await topics[1].sync().status([])
  await world.pharo.save()

  async function everywhere() {
    const sides = [await inImage(), ...topics.map((topic) => topic.bodies(home, cart))]
    return sides.flatMap(Object.values)
  }

  async function sync(topic, direction, keep) {
    const [before, files] = [await everywhere(), topic.bodies(home, cart)]
    const { differences } = await topic.sync().status([])
    const refusal = await topic.keeping(keep, direction).then(
      () => undefined,
      (error) => error,
    )
    if (refusal) {
      expect(refusal.message).toMatch(
        /^The image (and the files conflict|has .* for another folder)/,
      )
      expect(await everywhere()).toEqual(before)
    }
    const kept = (await topic.history.list()).flatMap(({ definitions }) => definitions)
    const bodiesKept = kept.map(({ excerpt }) => /\^ #\w+/.exec(textOfExcerpt(excerpt))?.[0])
    expect([...(await everywhere()), ...bodiesKept]).toEqual(expect.arrayContaining(before))
    for (const selector of Object.keys(files)) {
      // A person who keeps the image's side of a conflict may be keeping what a restart left.
      const chosen = differences.some(
        (each) => each.name === `${cart}>>${selector}` && each.side === 'conflict',
      )
      if (removedByHuman.has(selector) || (chosen && keep === 'image')) continue
      expect(topic.bodies(home, cart)).toHaveProperty(selector)
    }
  }

  async function checkStatus(topic) {
    const [image, files] = [await inImage(), topic.bodies(home, cart)]
    const { differences, paused } = await topic.sync().status([])
    expect(paused).toBeUndefined()
    expect(differences.map(({ name }) => name)).toEqual(
      SELECTORS.filter((each) => image[each] !== files[each]).map((each) => `${cart}>>${each}`),
    )
  }

  for (const { action, who, selector, keep, look } of steps) {
    const topic = topics[who]
    const body = (writer = topic.author.title) => `^ #${writer}${++written}`
    const { [selector]: _, ...others } = topic.bodies(home, cart)
    if (action === 'editFile') topic.writeClass(home, cart, { ...others, [selector]: body() })
    else if (action === 'removeFromFile') topic.writeClass(home, cart, others)
    else if (action === 'type') await world.type(cart, selector, body('human'))
    else if (action === 'compile') await topic.compile(cart, selector, body())
    else if (action === 'save') await world.pharo.save()
    else if (action === 'restartImage') await world.restartImage()
    else if (action === 'restartRunner') await world.reconnect()
    else if (action !== 'removeFromImage') await sync(topic, action, keep)
    else if ((await inImage())[selector]) {
      await world.pharo.removeMethod(`${cart}>>${selector}`)
      removedByHuman.add(selector)
    }
    for (const [index, each] of topics.entries()) {
      expect(JSON.stringify(each.bodies(home, cart))).not.toContain(topics[1 - index].author.title)
    }
    if (look) await checkStatus(topic)
  }
  for (const topic of topics) {
    await sync(topic, 'import', 'files')
    await sync(topic, 'export', undefined)
    expect(await inImage()).toEqual(topic.bodies(home, cart))
    await checkStatus(topic)
  }
}

test.for([
  ['with our package', undefined],
  ['on the stock routes', 'eval'],
] as const)(
  '%s, nothing is lost, no work changes folders, and the status is true',
  { timeout: 1_800_000 },
  async ([, without]) => {
    const world = await startFolders({ without })
    onTestFinished(() => world.stop())
    const steps = fc.array(step, { minLength: STEPS, maxLength: STEPS })
    // The stock routes cannot compile.
    const possible = ({ action }) => !without || action !== 'compile'
    const property = fc.asyncProperty(steps, (all) => play(world, all.filter(possible)))
    await fc.assert(property, { numRuns: RUNS, endOnFailure: true })
  },
)
