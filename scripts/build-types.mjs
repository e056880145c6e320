// Writes the declarations of the package's API, and of nothing else.
import { execFile } from 'node:child_process'
import { cp, readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'

const ENTRIES = ['runner/index.d.ts', 'shared/index.d.ts']
const ALL = 'dist/api/all-types'
const RELATIVE_IMPORT = /(?:from |import ?\(?)['"](\.[^'"]*)\.[jt]s['"]/g

export async function buildTypes() {
  const tsc = ['node_modules/typescript/bin/tsc', '-p', 'runner/tsconfig.api.json', '--outDir', ALL]
  await promisify(execFile)(process.execPath, tsc)
  // The compiler also declares what only the code imports, which names packages that users lack.
  const reached = new Set(ENTRIES.map((entry) => join(entry)))
  for (const file of reached) {
    await cp(join(ALL, file), join('dist/api/types', file))
    for (const [, name] of (await readFile(join(ALL, file), 'utf8')).matchAll(RELATIVE_IMPORT)) {
      reached.add(join(dirname(file), `${name}.d.ts`))
    }
  }
  await rm(ALL, { recursive: true })
}
