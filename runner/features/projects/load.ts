import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Difference } from '../../../shared/features/sync/schema.ts'
import type { ControlResult } from '../../../shared/protocol/controls.ts'
import { describeError } from '../../../shared/protocol/describe-error.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { stringLiteral } from '../../../shared/smalltalk/literal.ts'
import { excerpt, listNames } from '../../../shared/support/text.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { Image } from '../../image/types.ts'
import type { Sync, TopicSync } from '../sync/index.ts'
import { BASELINE_PREFIX, baselinesIn, unloadedIn } from './folder.ts'

/** Dependencies are cloned from their hosts, which can take minutes. */
const TIMEOUT_SECONDS = 15 * 60
const NAMES_TOLD = 10
const MOST_WARNINGS = 20
const WARNING_CHARS = 500

/** Has Metacello load all of a baseline from the topic's folder, with its dependencies. */
export async function loadBaseline(
  { binding, folder }: TopicSync,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<ControlResult<'loadBaseline'>> {
  const image = await binding.use()
  const sync = await folder()
  const baseline = chooseBaseline(sync.srcDir, wanted)
  return sync.inTurn(() => load(image, sync, baseline, signal), signal)
}

async function load(
  image: Image,
  sync: Sync,
  baseline: string,
  signal: AbortSignal,
): Promise<ControlResult<'loadBaseline'>> {
  const { srcDir } = sync
  const unloaded = await unloadedIn(srcDir, image.status.peek())
  const packages = packagesIn(srcDir).filter((name) => !unloaded.includes(name))

  const unsaved = (await differencesIn(sync, packages)).filter(
    ({ side }) => side === 'image' || side === 'conflict',
  )
  if (unsaved.length > 0) {
    const cause = `Loading ${baseline} would overwrite the image's ${namesOf(unsaved)}`
    throw new Problem('conflict', `${cause}. Nothing was loaded. Sync first.`)
  }

  const name = baseline.slice(BASELINE_PREFIX.length)
  const scheme = existsSync(join(srcDir, `${baseline}.package`)) ? 'filetree' : 'tonel'
  const script = metacelloScript(name, `${scheme}://${srcDir}`, packages)
  const result = await image.evaluate(script, { timeoutSeconds: TIMEOUT_SECONDS }, signal)
  const { text, failed } = result
  if (failed) {
    const outcome = 'What it had loaded until then stays in the image.'
    throw new Problem(
      'failed',
      `Metacello could not load ${baseline}: ${describeError(text, result)}\n${outcome}`,
    )
  }

  const warnings = [...new Set(text.slice(1, -1).replaceAll("''", "'").split('\n'))]
    .filter(Boolean)
    .slice(0, MOST_WARNINGS)
    .map((line) => excerpt(line, WARNING_CHARS))
  // Metacello skips a package that it takes to be loaded, and whatever it cannot compile.
  const left = await differencesIn(sync, packages)
  if (left.length > 0) warnings.push(`The image still differs from the files in ${namesOf(left)}.`)
  return { name, warnings }
}

function chooseBaseline(srcDir: string, wanted: string | undefined): string {
  const all = baselinesIn(srcDir)
  const [only, ...others] = all.filter(
    (each) => wanted === undefined || each === wanted || each === BASELINE_PREFIX + wanted,
  )
  if (only && others.length === 0) return only
  if (all.length > 0) throw new Problem('invalid', `Name one of the baselines: ${all.join(', ')}.`)
  throw new Problem('notFound', `${srcDir} has no baseline. Import its packages with the sync.`)
}

async function differencesIn(sync: Sync, packages: readonly string[]): Promise<Difference[]> {
  const { differences, paused } = await sync.status(packages)
  if (paused) throw new Problem('conflict', paused)
  return differences
}

function namesOf(differences: readonly Difference[]): string {
  const names = differences.map(({ name }) => name)
  return listNames(names, NAMES_TOLD)
}

/**
 * The script answers its warnings, one a line. The folder replaces any other copy of the project,
 * but a dependency that is loaded stays as it is. Only `packages` may be loaded over changes, since
 * the sync has shown that those changes are not the image's alone.
 */
function metacelloScript(name: string, repository: string, packages: readonly string[]): string {
  return `| own warnings decide |
own := #( ${packages.map(stringLiteral).join(' ')} ).
warnings := OrderedCollection new.
decide := [ :clash :loaded :incoming |
  incoming baseName = ${stringLiteral(name)} ifTrue: [ clash useIncoming ] ifFalse: [ clash useLoaded ] ].
[ [ Metacello new
  baseline: ${stringLiteral(name)};
  repository: ${stringLiteral(repository)};
  onConflict: decide;
  onUpgrade: decide;
  onDowngrade: decide;
  get;
  load: 'ALL' ]
  on: MCMergeOrLoadWarning
  do: [ :warning | | others |
    others := (warning versions collect: [ :each | each package name asString ]) difference: own.
    others ifEmpty: [ warning load ].
    Error signal: 'The image has uncommitted changes in ', (', ' join: others), '. Commit or revert them first.' ] ]
  on: Warning
  do: [ :warning |
    (warning isKindOf: Deprecation) ifFalse: [ warnings add: (' ' join: warning description substrings) ].
    warning resumeUnchecked: nil ].
String cr join: warnings`
}
