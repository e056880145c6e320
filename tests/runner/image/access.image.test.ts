import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { expression, INSTALLED } from '../../../runner/image/expression.ts'
import { openImage } from '../../../runner/image/index.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { statusOf } from '../../support/pharo/status-of.ts'

const PAGE = { origin: 'https://example.com' }

let pharo: TestImage
let beforeRunner: number
const evaluate = (headers = {}) => statusOf(`${pharo.url}/eval`, headers, '3 + 4')

beforeAll(async () => {
  pharo = await startImage()
  beforeRunner = await evaluate(PAGE)
  const image = openImage({ url: pharo.url, clock: systemClock, report: vi.fn() })
  expect((await image.refresh()).packageProblem).toBeUndefined()
  image.close()
})
afterAll(() => pharo?.stop())

test('the stock server runs what a web page sends', () => {
  expect(beforeRunner).toBe(200)
})

test.each([
  PAGE,
  { origin: 'null' },
  { origin: 'http://127.0.0.1:3000' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
  { host: 'example.com:8086' },
  { host: '127.0.0.1.example.com' },
  { host: 'localhost.example.com' },
  { host: 'notlocalhost' },
  { host: '0.0.0.0:8086' },
])('%o is refused on every route', async (headers) => {
  expect(await evaluate(headers)).toBe(403)
  for (const route of ['/list-packages', '/get-settings', '/no/such/route', '/']) {
    expect(await statusOf(pharo.url + route, headers)).toBe(403)
  }
})

test.each([
  {},
  { host: 'LocalHost:8086' },
  { host: '[::1]:8086' },
  { host: '127.0.0.2' },
  { 'sec-fetch-site': 'none' },
  { 'sec-fetch-mode': 'cors' },
])('a local client with %o is served', async (headers) => {
  expect(await evaluate(headers)).toBe(200)
})

test('a saved image is closed from its first answer, but not to the name that it was attached by', async () => {
  const start = expression(INSTALLED, { op: 'start', host: 'workshop.example' })
  await statusOf(`${pharo.url}/eval`, {}, start)
  await pharo.save()
  await pharo.restart()
  expect(await evaluate(PAGE)).toBe(403)
  expect(await evaluate({ host: 'other.example:8086' })).toBe(403)
  expect(await evaluate({ host: 'Workshop.example:8086' })).toBe(200)
})
