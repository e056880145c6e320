import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import * as z from 'zod/mini'
import type { Undeclared } from '../../../../shared/features/sync/load.ts'
import {
  type Difference,
  nameOfAuthor,
  type SyncReport,
} from '../../../../shared/features/sync/schema.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { FILETREE_SUFFIX } from '../../../image/library/filetree-folder.ts'
import { folderNameOf, sourceDirOf } from '../../../image/library/source-folder.ts'
import { confine } from '../paths.ts'
import { described, type ToolContext, type ToolOutput, tool } from '../tool.ts'
import { PackageName } from './inputs.ts'

type Direction = 'import' | 'export'

const SourcePath = described(
  "The folder that holds the package's folder (default: the project's src)",
  z.optional(z.string()),
)

const OtherPackages = described(
  'More packages to carry in the same step, where the changes depend on each other',
  z.optional(z.array(PackageName)),
)

const SIDES: Record<Difference['side'], string> = {
  image: 'in the image, not exported',
  files: 'in the files, not imported',
  conflict: 'in conflict between image and files',
  lost: 'in the files, and lost by the image when it restarted',
}

/** Agents also give the package's own folder, which is taken to mean its parent. */
async function sourceFolder(context: ToolContext, name: string, path?: string): Promise<string> {
  const given = await confine(context, path || (await sourceDirOf(await confine(context, '.'))))
  const isPackage =
    basename(given) === name + FILETREE_SUFFIX ||
    (basename(given) === name && existsSync(join(given, 'package.st')))
  return confine(context, isPackage ? dirname(given) : given)
}

type Names = readonly [string, ...string[]]

async function compare(context: ToolContext, names: Names, path?: string): Promise<SyncReport> {
  const folder = await sourceFolder(context, names[0], path)
  const image = await context.image()
  for (const name of names) {
    if (existsSync(await confine(context, join(folder, folderNameOf(folder, name))))) continue
    if ((await image.packages()).includes(name)) continue
    const message = `Neither the image nor ${folder} has a package ${name}.`
    throw new Problem('notFound', `${message} Check the name and the path.`)
  }
  const report = await context.sync.forFolder(folder).status([...names])
  if (report.paused) throw new Problem('conflict', `Sync is paused. ${report.paused}`)
  return report
}

async function transfer(
  context: ToolContext,
  direction: Direction,
  names: Names,
  path?: string,
): Promise<ToolOutput> {
  const { dir, differences } = await compare(context, names, path)
  const conflicts = differences.filter(({ side }) => side === 'conflict')
  if (conflicts.length > 0) throw refusal(conflicts)
  // "Nothing to import" would hide a wrong path.
  const missing =
    direction === 'import' && names.find((name) => !existsSync(join(dir, folderNameOf(dir, name))))
  if (missing) {
    const cause = `${dir} has no folder ${missing}`
    throw new Problem('notFound', `${cause}. Check the path, or export first.`)
  }
  const result = await context.sync.forFolder(dir).apply(direction, [...names])
  const { applied, after, notLoaded = [], undeclared = [], warnings = [] } = result
  const failed = notLoaded.length > 0
  const subject = names.join(', ')
  const verb = direction === 'import' ? 'Imported' : 'Exported'
  const place = `${direction === 'import' ? 'from' : 'to'} ${dir}`
  const idle = !failed && applied.length === 0
  const named = new Set(notLoaded.map(({ name }) => name))
  // A long reply is truncated, so the problems come first.
  const lines = [
    ...section(
      `The import of ${subject} is incomplete. Mend these, and import again:`,
      notLoaded.map(({ file, line, name, cause }) => `${file}, line ${line}: ${name}: ${cause}`),
    ),
    ...undeclaredLines(undeclared),
    ...section('Pharo warned:', warnings),
    ...(idle ? [`${subject} has nothing to ${direction}.`] : []),
    ...section(
      `${verb} ${failed ? 'the rest of ' : ''}${subject} ${place}:`,
      applied.map(({ change, name, movedFrom }) =>
        movedFrom ? `moved ${name} from ${movedFrom}` : `${change} ${name}`,
      ),
    ),
    ...section(
      'Still different:',
      after.differences.filter(({ name }) => !named.has(name)).map(line),
    ),
  ]
  const changes = `${applied.length || 'no'} change${applied.length === 1 ? '' : 's'}`
  return { text: lines.join('\n'), failed, outcome: failed ? 'incomplete' : changes }
}

export function undeclaredLines(undeclared: readonly Undeclared[]): string[] {
  return section(
    'These names are not declared, so the methods will fail where they use them:',
    undeclared.map((use) => `${use.name} in ${use.in}`),
  )
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines] : []
}

function refusal(conflicts: Difference[]): Problem {
  const lines = [
    'Nothing was changed: these differ between the image and the files, and both have edits.',
    ...conflicts.map(({ name, diff }) => `${name} (- files, + image)\n${diff}`),
    'The human must decide which to keep, in the app or with `pharo-relay sync`. Tell them, and do not work around it.',
  ]
  return new Problem('conflict', lines.join('\n'))
}

function line({ name, change, side, author }: Difference): string {
  const other = author?.kind === 'topic' && side !== 'image' ? author : undefined
  const whose = other ? ` (the image's version is by ${nameOfAuthor(other)})` : ''
  return `${name}: ${change} ${SIDES[side]}${whose}`
}

const DESCRIPTIONS: Record<Direction, string> = {
  import: "Load the changes in a package's Tonel files into the image. The human's edits are kept.",
  export: "Write a package's changes in the image to its Tonel files. Edits to the files are kept.",
}
const DIRECTIONS = ['import', 'export'] as const

export const syncTools = [
  tool({
    name: 'pharo_sync_status',
    description: "Show where a package's Tonel files and the image differ, and which side changed.",
    input: { packageName: PackageName, path: SourcePath },
    readOnly: true,
    async run({ packageName, path }, context) {
      const { differences } = await compare(context, [packageName], path)
      const shown = differences.map((each) => `${line(each)}\n${each.diff}`)
      return shown.join('\n') || 'The image and the files agree.'
    },
  }),
  ...DIRECTIONS.map((direction) =>
    tool({
      name: `pharo_${direction}_package`,
      description: DESCRIPTIONS[direction],
      input: { packageName: PackageName, path: SourcePath, otherPackages: OtherPackages },
      run: ({ packageName, path, otherPackages = [] }, context) =>
        transfer(context, direction, [packageName, ...otherPackages], path),
    }),
  ),
]

export const interopSyncTools = DIRECTIONS.map((direction) =>
  tool({
    name: `${direction}_package`,
    description: DESCRIPTIONS[direction],
    input: { package_name: PackageName, path: SourcePath },
    run: ({ package_name, path }, context) => transfer(context, direction, [package_name], path),
  }),
)
