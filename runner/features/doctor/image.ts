import { type ImageStatus, isAnswering } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import type { LoopbackOptions } from '../../cli/options.ts'
import {
  BOUND,
  exposureWarning,
  MAY_BE_EXPOSED,
  wantsLoopback,
} from '../../cli/service/exposure.ts'
import type { LiveOutput } from '../../cli/terminal/live-output.ts'
import { bindToLoopback, isExposed } from '../../image/exposure.ts'
import { openImage } from '../../image/index.ts'
import { Interop } from '../../image/interop.ts'
import { OUR_PREFIX, ourPackage } from '../../image/package-files.ts'
import { Scripts } from '../../image/scripts.ts'
import type { Image } from '../../image/types.ts'
import { request } from '../../system/network/request.ts'
import { type Finding, findingsOf, type NamedFinding, ok, warning } from './check.ts'
import { roundTrip, SCRATCH_PACKAGE, tryScreenshot, tryTools } from './scratch-package.ts'

const TESTS_PACKAGE = `${OUR_PREFIX}Tests`
const REFUSAL_TIMEOUT_MS = 5000

/** Unlike the other checks these load code, into packages of our own that they remove again. */
export async function* examineImage(
  options: LoopbackOptions,
  out: LiveOutput,
): AsyncGenerator<NamedFinding> {
  const url = options.pharo
  const image = openImage({ url, clock: systemClock, report: (message) => out.note(message) })
  const scripts = new Scripts(new Interop(url, systemClock))
  const removing = (packageName: string, check: Promise<Finding>): Promise<Finding> =>
    check.finally(() => scripts.run('removePackage', { packageName }).catch(() => {}))
  try {
    const status = await image.refresh()
    yield { check: 'image', ...describe(status) }
    if (!isAnswering(status)) return
    yield* await findingsOf('package', () => removing(TESTS_PACKAGE, testPackage(image)))
    yield* await findingsOf('round trip', () => removing(SCRATCH_PACKAGE, roundTrip(image)))
    yield* await findingsOf('tools', () => removing(SCRATCH_PACKAGE, tryTools(image)))
    yield* await findingsOf('screenshot', () => tryScreenshot(image))
    yield* await findingsOf('web pages', () => checkWebPages(url))
    yield* await findingsOf('exposure', () => checkExposure(scripts, options, out))
  } finally {
    image.close()
  }
}

function describe({ url, state, version, path }: ImageStatus): Finding {
  if (state === 'gone') {
    const remedy =
      'Start Pharo with PharoSmalltalkInteropServer loaded, as in docs/pharo.md, or give --pharo. `pharo-relay up --setup` makes such an image.'
    return warning(`No image answers at ${url}. ${remedy}`)
  }
  if (state === 'frozen') {
    return warning(`The image at ${url} is frozen. Look for a busy loop or an open debugger.`)
  }
  return ok([url, version, path].filter(Boolean).join(', '))
}

async function testPackage(image: Image): Promise<Finding> {
  const { packageProblem } = image.status.peek()
  if (packageProblem) return warning(`Not loaded, so the image is polled. ${packageProblem}`)
  await image.importPackage(TESTS_PACKAGE, await ourPackage('Tests'))
  const { ran, summary, failures } = await image.runTests({ package: TESTS_PACKAGE })
  if (ran > 0 && failures.length === 0) return ok(`Loaded, and its ${ran} tests pass`)
  const each = failures.map(({ test, message }) => (message ? `${test} (${message})` : test))
  const remedy = 'Please report this, with your version of Pharo.'
  throw new Problem('failed', `${[summary, ...each].join('; ')}. ${remedy}`)
}

async function checkWebPages(url: string): Promise<Finding> {
  const headers = { origin: 'null' }
  const signal = AbortSignal.timeout(REFUSAL_TIMEOUT_MS)
  const { status } = await request(`${url}/get-settings`, { method: 'GET', headers, signal })
  if (status === 403) return ok('Their requests are refused')
  const remedy = 'Our package refuses them, so see why it is not loaded.'
  return warning(`Any page that is open on this machine can run code in the image. ${remedy}`)
}

async function checkExposure(
  scripts: Scripts,
  options: LoopbackOptions,
  out: LiveOutput,
): Promise<Finding> {
  const exposed = await isExposed(scripts).catch(() => undefined)
  if (exposed === undefined) return warning(MAY_BE_EXPOSED)
  // A managed image is bound at every launch, and another may be bound only for this one.
  if (!exposed) return ok("In this launch, the image's server listens on loopback alone.")
  out.draw([])
  const wanted = await wantsLoopback(options, out, new AbortController().signal)
  if (!wanted) return warning(exposureWarning(options.pharo))
  await bindToLoopback(scripts)
  return ok(BOUND)
}
