import { readdir, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { PlanMistake } from '../../../../shared/features/orchestration/schema.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { readTextFile } from '../../../system/files/text-file.ts'
import { type Directories, resolveLinks } from '../../../topics/directories.ts'
import type { QueryHandlers } from '../../../topics/feature.ts'
import { MAX_FILE_BYTES } from './value.ts'

const EXTENSION = /\.(ya?ml|jsonc?)$/i
/** Loose enough that a file with mistakes is listed, so that its user gets to see them. */
const HAS_STEPS = /^["']?steps["']?\s*:|"steps"\s*:/m
const SKIPPED = /^(\..*|node_modules|src|screenshots|topic-template)$/
const MAX_LEVELS = 3
const MAX_ENTRIES = 5000

/** Lets a device start a run from a file on the runner's machine. */
export function runFileQueries(
  root: string,
  directories: Directories,
  check: (plan: Orchestration) => Promise<PlanMistake[]>,
): QueryHandlers {
  async function admit(path: string): Promise<void> {
    await directories.admit(path)
    if (!EXTENSION.test(path)) throw new Problem('invalid', `${path} must end in .yaml or .json.`)
  }

  async function isPlan(file: string): Promise<boolean> {
    const path = await resolveLinks(join(root, file))
    await admit(path)
    const stats = await stat(path)
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return false
    return HAS_STEPS.test((await readTextFile(path)) ?? '')
  }

  return {
    async runFiles() {
      const files: string[] = []
      for await (const file of filesIn(root)) {
        if (EXTENSION.test(file) && (await isPlan(file).catch(() => false))) files.push(file)
      }
      return files
    },
    async readRunFile({ file }) {
      // The parser is slow to load, and a runner may never need it.
      const { readPlanFile } = await import('./read.ts')
      const { plan, locate } = await readPlanFile(file, { cwd: root, admit })
      const mistakes = await check(plan)
      if (mistakes.length > 0) throw new Problem('invalid', mistakes.map(locate).join('\n'))
      return plan
    },
  }
}

/** The shallowest first, so that a large project in the root hides nothing beside it. */
async function* filesIn(root: string): AsyncGenerator<string> {
  const folders = [{ folder: '', level: 1 }]
  let seen = 0
  for (const { folder, level } of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
      if (++seen > MAX_ENTRIES) return
      if (SKIPPED.test(entry.name)) continue
      const path = posix.join(folder, entry.name)
      if (!entry.isDirectory()) yield path
      else if (level < MAX_LEVELS) folders.push({ folder: path, level: level + 1 })
    }
  }
}
