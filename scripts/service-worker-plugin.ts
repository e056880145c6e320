import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { build } from 'esbuild'
import type { Plugin } from 'vite'

/** Builds /sw.js once the app is written, with the list of the files that it is to keep. */
export function serviceWorker(): Plugin {
  return {
    name: 'service-worker',
    async writeBundle({ dir = '' }, bundle) {
      const entry = Object.values(bundle).find((file) => file.type === 'chunk' && file.isEntry)
      await buildServiceWorker(dir, `/${entry?.fileName}`)
    },
  }
}

async function buildServiceWorker(dir: string, entry: string): Promise<void> {
  const names = (await readdir(dir, { recursive: true, withFileTypes: true }))
    .filter((file) => file.isFile() && file.name !== 'sw.js')
    .map((file) => relative(dir, join(file.parentPath, file.name)).replaceAll(sep, '/'))
    .sort()
  const hash = createHash('sha256')
  for (const name of names) hash.update(name).update(await readFile(join(dir, name)))
  const files = names
    .filter((name) => name !== '_headers')
    .map((name) => (name === 'index.html' ? '/' : `/${name}`))
  await build({
    entryPoints: ['web/service-worker/main.ts'],
    outfile: join(dir, 'sw.js'),
    bundle: true,
    minify: true,
    target: 'es2022',
    define: { BUILD: JSON.stringify({ version: hash.digest('hex').slice(0, 16), entry, files }) },
  })
}
