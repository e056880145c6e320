// Runs tests in a topic's image, and says whether that was on the code in the topic's files.

import type { SyncResult } from '../../../shared/features/sync/schema.ts'
import { whatDiffers } from '../../../shared/protocol/describe-mismatch.ts'
import type { TestReport, TestRun, TestTarget } from '../../../shared/protocol/image.ts'
import { type Differing, mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import { isLiteral, matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import { joinReports } from '../../image/test-report.ts'
import type { Image, TestOptions } from '../../image/types.ts'
import { type Comparison, compareFor, editedBetween, inTurn, type TopicCode } from './compare.ts'

/** A package may be a pattern. Text is what a person types: `Shop-*`, `CartTest>>testSum`. */
export type Wanted = TestTarget | string

/** With nothing `wanted`, runs the tests of all the topic's packages. */
export function runTopicTests(
  code: TopicCode,
  wanted: readonly Wanted[],
  signal?: AbortSignal,
  options: TestOptions = {},
): Promise<TestRun> {
  return inTurn(code, () => measureTests(code, wanted, options, signal), signal)
}

async function measureTests(
  code: TopicCode,
  wanted: readonly Wanted[],
  { debug }: TestOptions,
  signal?: AbortSignal,
): Promise<TestRun> {
  const { image } = code
  const start = await unlessAborted(compareFor('start', code), signal)
  const loaded = await image.packages()
  const asked = wanted.map((each) => (typeof each === 'string' ? parseTarget(each, loaded) : each))
  const targets =
    asked.length > 0
      ? await withoutRepeats(
          image,
          asked.flatMap((each) => expand(each, loaded)),
        )
      : await ownPackages(code, loaded)
  const reports = new Map<TestTarget, TestReport>()
  for (const target of targets) {
    const running = image.runTests(target, signal, { debug: debug && targets.length === 1 })
    reports.set(target, await running.catch((error) => explainMissing(error, target, start)))
  }
  const end = await unlessAborted(compareFor('end', code), signal)

  const tested = [...reports].filter(([, { ran }]) => ran > 0).map(([target]) => target)
  const isTested = (target: TestTarget): boolean =>
    !('package' in target) || tested.some((each) => matchesAny([target.package], nameOf(each)))
  const differences = [
    ...absentFrom(end, tested),
    ...end.differences,
    ...start.differences,
    ...editedBetween(start, end),
  ]
  const mismatch = mismatchOf(differences, start.unknown ?? end.unknown)
  const [only, ...more] = reports.values()
  return {
    ...(only && more.length === 0 ? only : joinReports([...reports.values()])),
    untested: asked.filter((each) => !isTested(each)).map(nameOf),
    stale: mismatch !== undefined,
    mismatch,
  }
}

/** Tests prove nothing about files that the image did not take as written. */
export function refuseNotLoaded({ notLoaded = [] }: SyncResult): void {
  if (notLoaded.length === 0) return
  const lines = notLoaded.map(({ file, line, name, cause }) => `${file}:${line}: ${name}: ${cause}`)
  throw new Problem('failed', ['The files did not load as written.', ...lines].join('\n'))
}

function parseTarget(text: string, loaded: readonly string[]): TestTarget {
  const [name = '', selector] = text.split('>>').map((part) => part.trim())
  if (name === '' || selector === '') {
    throw new Problem('invalid', `"${text}" names no tests. Give PACKAGE, CLASS or CLASS>>TEST.`)
  }
  // SUnit prints `Sub(Super)>>#test` for an inherited test, and `>>#test(#n->2)` for a case.
  const bare = (part: string): string => part.replace(/^#|\(.*/gs, '')
  if (selector) return { className: bare(name), selector: bare(selector) }
  return loaded.includes(name) || /[-*]/.test(name) ? { package: name } : { className: name }
}

function expand(target: TestTarget, loaded: readonly string[]): TestTarget[] {
  if (!('package' in target) || isLiteral(target.package)) return [target]
  return asPackages(loaded.filter((name) => matchesAny([target.package], name)))
}

async function ownPackages(code: TopicCode, loaded: readonly string[]): Promise<TestTarget[]> {
  const own = code.packages.length > 0 ? code.packages : packagesIn((await code.folder()).srcDir)
  return asPackages(loaded.filter((name) => matchesAny(own, name)))
}

function asPackages(names: readonly string[]): TestTarget[] {
  return [...names].sort().map((name) => ({ package: name }))
}

/** Leaves out each target whose tests another one runs. */
async function withoutRepeats(image: Image, all: readonly TestTarget[]): Promise<TestTarget[]> {
  const targets = [...new Map(all.map((each) => [nameOf(each), each])).values()]
  if (targets.every((each) => 'package' in each)) return targets
  const inPackages = new Set<string>()
  for (const target of targets.filter((each) => 'package' in each)) {
    const extended = await image.extendedClassesOf(target.package)
    for (const name of await image.classesOf(target.package)) {
      if (!extended.includes(name)) inPackages.add(name)
    }
  }
  const isWhole = (className: string): boolean =>
    targets.some((each) => 'className' in each && nameOf(each) === className)
  return targets.filter(
    (each) =>
      'package' in each ||
      !(inPackages.has(each.className) || (each.selector && isWhole(each.className))),
  )
}

/** Tests that only the image has, such as a library's, are not the topic's code. */
function absentFrom({ files }: Comparison, tested: readonly TestTarget[]): Differing[] {
  if (!files) return []
  const isInFiles = (target: TestTarget): boolean =>
    'package' in target
      ? files.get(target.package)?.exists === true
      : [...files.values()].some(({ definitions }) => definitions.has(target.className))
  return tested
    .filter((target) => !isInFiles(target))
    .map((target) => ({
      name: 'package' in target ? target.package : target.className,
      cause: 'absent',
    }))
}

/** A test that the image lacks has often been written and not imported. */
function explainMissing(error: unknown, target: TestTarget, start: Comparison): never {
  if (!isProblem(error, 'notFound')) throw error
  const mismatch = mismatchOf(start.differences, start.unknown)
  const lines = mismatch ? whatDiffers(mismatch) : ['Check its spelling and case.']
  const message = [`The image has no tests by the name ${nameOf(target)}.`, ...lines].join(' ')
  throw new Problem('notFound', message, { cause: error })
}

function nameOf(target: TestTarget): string {
  if ('package' in target) return target.package
  return target.selector ? `${target.className}>>${target.selector}` : target.className
}
