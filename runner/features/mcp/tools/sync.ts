import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../../shared/protocol/problem.ts'
import type { Difference, SyncReport } from '../../../../shared/protocol/sync.ts'
import { sourceDirOf } from '../../../image/library/source-folder.ts'
import { confine } from '../paths.ts'
import { described, type ToolContext, tool } from '../tool.ts'
import { PackageName } from './inputs.ts'

type Direction = 'import' | 'export'

const SourcePath = described(
  "The folder that holds the package's folder (default: the project's src)",
  z.optional(z.string()),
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
  const isPackage = basename(given) === name && existsSync(join(given, 'package.st'))
  const folder = await confine(context, isPackage ? dirname(given) : given)
  await confine(context, join(folder, name))
  return folder
}

async function compare(context: ToolContext, name: string, path?: string): Promise<SyncReport> {
  const folder = await sourceFolder(context, name, path)
  const image = await context.image()
  if (!existsSync(join(folder, name)) && !(await image.packages()).includes(name)) {
    const message = `Neither the image nor ${folder} has a package ${name}.`
    throw new Problem('notFound', `${message} Check the name and the path.`)
  }
  const report = await context.sync.forFolder(folder).status([name])
  if (report.paused) throw new Problem('conflict', `Sync is paused. ${report.paused}`)
  return report
}

async function transfer(
  context: ToolContext,
  direction: Direction,
  name: string,
  path?: string,
): Promise<string> {
  const { dir, differences } = await compare(context, name, path)
  const conflicts = differences.filter(({ side }) => side === 'conflict')
  if (conflicts.length > 0) throw refusal(conflicts)
  // "Nothing to import" would hide a wrong path.
  if (direction === 'import' && !existsSync(join(dir, name))) {
    throw new Problem('notFound', `${dir} has no folder ${name}. Check the path, or export first.`)
  }
  const { applied, after } = await context.sync.forFolder(dir).apply(direction, [name])
  const done = direction === 'import' ? `Imported ${name} from` : `Exported ${name} to`
  return [
    applied.length > 0 ? `${done} ${dir}:` : `${name} has nothing to ${direction}.`,
    ...applied.map(({ change, name }) => `${change} ${name}`),
    ...(after.differences.length > 0 ? ['Still different:', ...after.differences.map(line)] : []),
  ].join('\n')
}

function refusal(conflicts: Difference[]): Problem {
  const lines = [
    'Nothing was changed: these differ between the image and the files, and both have edits.',
    ...conflicts.map(({ name, diff }) => `${name} (- files, + image)\n${diff}`),
    'The human must decide which to keep, in the app or with `pharo-relay sync`. Tell them, and do not work around it.',
  ]
  return new Problem('conflict', lines.join('\n'))
}

function line({ name, change, side }: Difference): string {
  return `${name}: ${change} ${SIDES[side]}`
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
      const { differences } = await compare(context, packageName, path)
      const shown = differences.map((each) => `${line(each)}\n${each.diff}`)
      return shown.join('\n') || 'The image and the files agree.'
    },
  }),
  ...DIRECTIONS.map((direction) =>
    tool({
      name: `pharo_${direction}_package`,
      description: DESCRIPTIONS[direction],
      input: { packageName: PackageName, path: SourcePath },
      run: ({ packageName, path }, context) => transfer(context, direction, packageName, path),
    }),
  ),
]

export const interopSyncTools = DIRECTIONS.map((direction) =>
  tool({
    name: `${direction}_package`,
    description: DESCRIPTIONS[direction],
    input: { package_name: PackageName, path: SourcePath },
    run: ({ package_name, path }, context) => transfer(context, direction, package_name, path),
  }),
)
