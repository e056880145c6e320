import { expect, test } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { COUNTER, connect } from './support.ts'

test.each([false, true])('the four states are told apart (/eval fails: %s)', async (evalFails) => {
  const { image, pharo, clock } = await connect((each) => Object.assign(each, { evalFails }))
  const first = image.status.value
  expect(first.state).toBe('running')
  expect(first.path).toBe(evalFails ? undefined : pharo.path)

  pharo.freeze()
  const look = image.refresh()
  await clock.advance(5000)
  expect((await look).state).toBe('frozen')
  pharo.thaw()
  expect(await image.refresh()).toEqual(first)

  await pharo.quit()
  expect(await image.refresh()).toEqual({ url: pharo.url, state: 'gone' })
  await expect(image.packages()).rejects.toMatchObject({ code: 'offline' })

  await pharo.restart()
  const second = await image.refresh()
  expect(second.state).toBe('restarted')
  expect(second.launch).not.toBe(first.launch)
  expect(pharo.isWatched).toBe(!evalFails)
})

test('a second client knows the launch by the same name', async () => {
  const { image, pharo, clock } = await connect()
  const other = openImage({ url: pharo.url, clock, report() {} })
  expect(await other.refresh()).toEqual(image.status.value)
  other.close()
})

test('with no URL the image is gone, and says why', async () => {
  const image = openImage({ url: undefined, clock: new FakeClock(), report() {} })
  expect((await image.refresh()).state).toBe('gone')
  await expect(image.evaluate('1')).rejects.toThrow('--pharo is none')
})

test("changes tell a human's edit from our import, even during it", async () => {
  const { image, pharo, changes } = await connect()
  pharo.duringImport = () => pharo.compile('Counter', 'reset\n\tcount := 0')
  const edited = COUNTER.replace('^ count\n', '^ 1\n')
  await image.importPackage('Demo', new Map([['Counter.class.st', edited]]))
  await expect
    .poll(() => changes.toSorted((a, b) => a.by.localeCompare(b.by)))
    .toEqual([
      { packages: ['Demo'], by: 'human' },
      { packages: ['Demo'], by: 'relay' },
    ])
})

test('"Ask agent" arrives each time, with a new id', async () => {
  const { image, pharo } = await connect()
  pharo.ask('@Counter')
  await expect.poll(() => image.asked.value?.mention).toBe('@Counter')
  const { id } = image.asked.value
  pharo.ask('@Counter')
  await expect.poll(() => image.asked.value.id).not.toBe(id)
})

test('after a restart anything may have changed, and the feed goes on', async () => {
  const { image, pharo, changes } = await connect()
  await pharo.restart({ path: '/elsewhere/Other.image' })
  expect((await image.refresh()).path).toBe('/elsewhere/Other.image')
  pharo.removeMethod('Counter>>count')
  await expect.poll(() => changes).toEqual([{ by: 'unknown' }, { packages: ['Demo'], by: 'human' }])
})

test('a package that will not load is reported once, and the image is polled', async () => {
  const { image, clock, changes, reports } = await connect((pharo) => {
    pharo.packageFails = true
  })
  for (let round = 1; round <= 12; round++) {
    await clock.advance(3000)
    await image.refresh()
    await expect.poll(() => changes, { interval: 1 }).toHaveLength(round)
  }
  expect(changes[0]).toEqual({ by: 'unknown' })
  expect(image.status.value.packageProblem).toContain('does not compile')
  expect(reports).toEqual([expect.stringContaining('polled')])
})
