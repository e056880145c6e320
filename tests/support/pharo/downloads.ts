// Stands in for files.pharo.org and for GitHub's archives.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { machine, tmpdir, type } from 'node:os'
import { dirname, join } from 'node:path'
import which from 'which'
import { LIBRARIES } from '../../../runner/image/setup/interop-server.ts'

export const canUnpack = type() === 'Linux' && Boolean(which.sync('unzip', { nothrow: true }))

export const VM_ARCHIVE = `/130/pharo-vm-Linux-${machine()}-stable.zip`
export const IMAGE_ARCHIVE = `/130/pharoImage-${machine()}.zip`

type Files = Record<string, string | Uint8Array>

/** Git makes the archive, since it keeps the files' modes and the tests have it anyway. */
export function zip(files: Files) {
  const cwd = mkdtempSync(join(tmpdir(), 'zip-'))
  const git = (...args: string[]) => execFileSync('git', args, { cwd, maxBuffer: Infinity })
  for (const name in files) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), files[name], { mode: 0o755 })
  }
  git('init', '-q')
  git('add', '.')
  const archive = git('archive', '--format=zip', '-0', String(git('write-tree')).trim())
  rmSync(cwd, { recursive: true })
  return archive
}

/** The archives of Pharo 13, made of a VM and of the folder that holds an image. */
export function pharoArchives(vm: string, file: string) {
  const dir = dirname(file)
  const names = readdirSync(dir).filter((name) => /\.(image|changes|sources)$/.test(name))
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(dir, name))]))
  return {
    [VM_ARCHIVE]: zip({ pharo: `#!/bin/sh\nexec '${vm}' "$@"\n` }),
    [IMAGE_ARCHIVE]: zip({ ...files, 'pharo.version': '130\n' }),
  }
}

/** One class in each library's first package, which is all that the stand-in VM looks for. */
function tokenPackage(name: string) {
  const className = LIBRARIES.find(({ packages }) => packages[0] === name)?.className
  const definition = `Class { #name : '${className}', #superclass : 'Object', #category : '${name}' }`
  return {
    'package.st': `Package { #name : '${name}' }`,
    ...(className && { [`${className}.class.st`]: definition }),
  }
}

/** GitHub puts a commit's files in a folder that is named for the repository and the commit. */
export function libraryArchives(filesOf: (packageName: string) => Files = tokenPackage) {
  const archives = LIBRARIES.map(({ owner, name, commit, folder, packages }) => {
    const files = packages.flatMap((each) =>
      Object.entries(filesOf(each)).map(([file, text]) => [
        `${name}-${commit}/${folder}/${each}/${file}`,
        text,
      ]),
    )
    return [`/${owner}/${name}/archive/${commit}.zip`, zip(Object.fromEntries(files))]
  })
  return Object.fromEntries(archives)
}

/** `instead` answers for a path in place of its archive. */
export async function startDownloads(archives: Record<string, Uint8Array>) {
  const asked: string[] = []
  const instead = new Map()
  const server = createServer(({ url }, response) => {
    asked.push(url)
    if (instead.has(url)) return instead.get(url)(response)
    const archive = archives[url]
    response.writeHead(archive ? 200 : 404, { 'content-length': archive?.length ?? 0 }).end(archive)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const env = { PHARO_RELAY_FILES_URL: url, PHARO_RELAY_GITHUB_URL: url }
  return { env, asked, instead, stop: () => server.close().closeAllConnections() }
}
