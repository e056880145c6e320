// Importing one changed method, in a package of 600 methods beside one of 60, and the time that the
// image spends on it beside compiling the method. TEST_IMAGE=real measures a real Pharo.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Sync } from '../../../runner/features/sync/index.ts'
import { openImage } from '../../../runner/image/index.ts'
import { stringLiteral } from '../../../shared/smalltalk/literal.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { classText, packageText } from '../../features/sync/support.ts'
import { ON_REAL_PHARO, startImage } from '../../support/pharo/driver.ts'
import { atMost, type Figure, interleaved, type Measure, spread } from '../figures.ts'

const ROUNDS = { rounds: 25, warmUps: 3 }
/** Each package's number of classes, and the methods in each class. */
const PACKAGES = { Small: [3, 20], Large: [30, 20], Narrow: [1, 60], Wide: [1, 600], Bare: [1, 20] }

/** Has the server add up the microseconds that it takes over each request, but for the feed's poll. */
const START_METER = `| server routes |
  server := SisServer current teapot server.
  routes := server delegate.
  Smalltalk globals at: #BenchMeter put: (Array with: 0).
  server delegate: (ZnValueDelegate with: [ :request | | meter start |
    meter := Smalltalk globals at: #BenchMeter.
    start := Time microsecondClockValue.
    [ routes handleRequest: request ] ensure: [
      (#('waitMs' 'BenchMeter') anySatisfy: [ :each | (request contents ifNil: [ '' ]) includesSubstring: each ])
        ifFalse: [ meter at: 1 put: meter first + Time microsecondClockValue - start ] ] ]).
  nil`

const body = (n: number) =>
  `"Sums the lines that cost more than ${n}."\n\t| sum |\n\tsum := 0.\n\tself do: [ :line | line price > ${n} ifTrue: [ sum := sum + line price ] ].\n\t^ sum`

/** `edit` is the number in the method that changes. */
function classIn(name: string, index: number, edit = 0) {
  const [, methods] = PACKAGES[name]
  const bodies = Array.from({ length: methods }, (_, n) => [`total${n}`, body(n || edit)])
  return classText(`${name}Item${index}`, Object.fromEntries(bodies), 'Object', name)
}

export const measure: Measure = async (progress) => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bench-import-')))
  const srcDir = join(scratch, 'src')
  const fileOf = (name: string, index: number) => join(srcDir, name, `${name}Item${index}.class.st`)
  const packages: Record<string, string[]> = {}
  for (const [name, [classes]] of Object.entries(PACKAGES)) {
    packages[name] = Array.from({ length: classes }, (_, index) => classIn(name, index))
    mkdirSync(join(srcDir, name), { recursive: true })
    writeFileSync(join(srcDir, name, 'package.st'), packageText(name))
    for (const [index, text] of packages[name].entries()) writeFileSync(fileOf(name, index), text)
  }
  const pharo = await startImage({ packages })
  const image = openImage({ url: pharo.url, clock: systemClock, report: progress })
  const sync = new Sync({ image, srcDir, dataDir: join(scratch, 'data') })
  let edits = 1000

  const msInImage = async (code: string) =>
    ON_REAL_PHARO ? Number(await pharo.evaluate(code)) / 1000 : 0

  const importInto = (name: string) => async () => {
    writeFileSync(fileOf(name, 0), classIn(name, 0, ++edits))
    const spent = await msInImage('BenchMeter first')
    const start = performance.now()
    const { applied, after } = await sync.apply('import', [name])
    const whole = performance.now() - start
    if (applied.length !== 1 || after.differences.length > 0) throw new Error('It did not load.')
    return { whole, inImage: (await msInImage('BenchMeter first')) - spent }
  }

  const compile = async () => ({
    inImage: await msInImage(`| start |
      start := Time microsecondClockValue.
      BareItem0 compile: ${stringLiteral(`total0\n\t${body(++edits)}`)} classified: #accessing.
      Time microsecondClockValue - start`),
  })

  try {
    await sync.status([])
    if (ON_REAL_PHARO) await pharo.evaluate(START_METER)
    progress(`${ROUNDS.rounds} rounds`)
    const samples = await interleaved<string, object>(ROUNDS, {
      small: importInto('Small'),
      large: importInto('Large'),
      narrow: importInto('Narrow'),
      wide: importInto('Wide'),
      compile,
    })
    const of = (name: string, part = 'whole') => spread(samples[name].map((each) => each[part]))
    const bySize = (shape: string, large = of('large'), small = of('small')): Figure => ({
      measure: `Importing one of 600 methods ${shape}, ${ON_REAL_PHARO ? 'Pharo' : 'stand-in'}`,
      unit: 'ms',
      ours: large,
      others: { 'one of 60': small },
      // The stand-in's times are not Pharo's, so only Pharo is held to the target.
      ...(ON_REAL_PHARO && { target: atMost(large.median / small.median, 1.5, '× one of 60') }),
    })
    const figures = [bySize('in classes of 20'), bySize('in one class', of('wide'), of('narrow'))]
    if (!ON_REAL_PHARO) return figures
    const [ours, bare] = [of('large', 'inImage'), of('compile', 'inImage')]
    const target = atMost(ours.median / bare.median, 5, '× a bare compile')
    const measure = "The image's own time for that import, in classes of 20"
    return [...figures, { measure, unit: 'ms', ours, others: { 'a bare compile': bare }, target }]
  } finally {
    image.close()
    await pharo.stop()
    rmSync(scratch, { recursive: true })
  }
}
