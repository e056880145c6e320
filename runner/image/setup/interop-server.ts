// Gives a saved image the interop server and our package, with no help from a person.

import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { renameFile } from '../../system/files/rename.ts'
import { inheritedByAgents } from '../../system/processes/environment.ts'
import { SupervisedProcess } from '../../system/processes/supervised-process.ts'
import { packageVersion } from '../our-packages.ts'
import { OUR_PREFIX, ourPackage, withScratchFolder, writePackage } from '../package-files.ts'
import { downloadInto, type SetupContext } from './archive.ts'
import type { Pharo } from './discovery.ts'

const GITHUB = 'https://github.com'
const CORE = `${OUR_PREFIX}Core`
const TIMEOUT_MS = 300_000

/**
 * The interop server 3.4.0 and what it needs, in load order, each with a class that shows it to be
 * loaded. Its baseline is not used, since that starts the server on every interface.
 */
export const LIBRARIES = [
  {
    owner: 'svenvc',
    name: 'NeoJSON',
    commit: '9af34bbc47823c740605967c46bfa376a1b81014',
    folder: 'repository',
    packages: ['Neo-JSON-Core', 'Neo-JSON-Pharo-Core'],
    className: 'NeoJSONWriter',
  },
  {
    owner: 'zeroflag',
    name: 'Teapot',
    commit: '3de8870ef9c45b4225ca8560cf89dc03065c1c2e',
    folder: 'source',
    packages: ['Teapot-Core'],
    className: 'Teapot',
  },
  {
    owner: 'mumez',
    name: 'PharoSmalltalkInteropServer',
    commit: 'fbd60766eac18eb6a5e5f0a67e63da23bbe30f60',
    folder: 'src',
    packages: ['Sis-Core'],
    className: 'SisServer',
  },
]

/** Libraries that the image has are left as they are. The file changes only if all goes well. */
export async function installInteropServer(pharo: Pharo, context: SetupContext): Promise<void> {
  context.progress('Looking into the image')
  const classNames = LIBRARIES.map(({ className }) => className).join(' ')
  const lacking = `' ' join: (#(${classNames}) reject: [ :name | Smalltalk globals includesKey: name ])`
  const absent = (await evaluate(pharo, lacking, context)).split(' ')
  const missing = LIBRARIES.filter(({ className }) => absent.includes(className))

  await withScratchFolder(async (dir) => {
    for (const { owner, name, commit, folder, packages } of missing) {
      const url = `${context.env.PHARO_RELAY_GITHUB_URL || GITHUB}/${owner}/${name}/archive/${commit}.zip`
      await downloadInto(dir, url, name, context)
      for (const each of packages) {
        await renameFile(join(dir, `${name}-${commit}`, folder, each), join(dir, each))
      }
    }
    const core = await ourPackage('Core')
    await writePackage(dir, CORE, core)
    context.progress('Loading the interop server')
    const names = [...missing.flatMap(({ packages }) => packages), CORE]
    const script = loadScript(names, packageVersion(core), absent.includes('SisServer'))
    await evaluate(pharo, script, context, dir)
  })
}

/** A server that we add stays on loopback, however the image is started. The user's own is theirs. */
function loadScript(packages: readonly string[], coreVersion: string, addsServer: boolean): string {
  return `#(${packages.map((name) => `'${name}'`).join(' ')}) do: [ :name | | reader |
      reader := TonelReader
        on: (OSEnvironment current at: 'PHARO_RELAY_PACKAGES') asFileReference fileName: name.
      reader loadPackage.
      reader snapshot updatePackage: reader package ].
    (Smalltalk globals at: #PharoRelayPackages) note: '${CORE}' version: '${coreVersion}'.
    (Smalltalk globals at: #PharoRelayAccess) protect${addsServer ? '; loopbackOnly: true' : ''}.
    'loaded'`
}

/** Runs a script in a VM of its own, and gives its string. With `packagesDir`, it saves the image. */
async function evaluate(
  { vm, file }: Pharo,
  script: string,
  { env, signal }: SetupContext,
  packagesDir?: string,
): Promise<string> {
  signal.throwIfAborted()
  const stopServer = 'Smalltalk globals at: #SisServer ifPresent: [ :each | each current stop ]'
  // The user's start-up scripts may print too, so the answer is marked.
  const code = `${stopServer}. 'answer=', [ ${script.replace(/\s+/g, ' ')} ] value`
  const ports = { PHARO_RELAY_PORT: '0', PHARO_SIS_PORT: '0' }
  const child = new SupervisedProcess({
    program: vm,
    args: ['--headless', file, 'eval', ...(packagesDir ? ['--save'] : []), code],
    cwd: dirname(file),
    env: { ...inheritedByAgents(env), ...ports, PHARO_RELAY_PACKAGES: packagesDir },
  })
  const stop = (): void => void child.stop()
  const timer = setTimeout(stop, TIMEOUT_MS)
  signal.addEventListener('abort', stop)
  const [output, how] = await Promise.all([text(child.stdout), child.ended])
  clearTimeout(timer)
  signal.removeEventListener('abort', stop)
  signal.throwIfAborted()
  const answer = /'answer=([\w ]*)'$/m.exec(output)?.[1]
  if (how === 'exited with code 0' && answer !== undefined) return answer
  const said = excerpt(`${output}\n${child.stderrTail}`.trim(), 600)
  const remedy = 'Check that the image is Pharo 12 or later, and that this is its VM.'
  const cause = `The interop server was not loaded into ${file}: ${vm} ${how}.`
  throw new Problem('failed', [cause, remedy, said && `It printed: ${said}`].join(' ').trim())
}
