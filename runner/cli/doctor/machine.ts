import { access, constants, stat } from 'node:fs/promises'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readMcpConfig } from '../../features/mcp/config.ts'
import { resolvePath } from '../../home/home.ts'
import { readSettings } from '../../settings/index.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { listAgents } from '../agent-list.ts'
import { openHome } from '../device.ts'
import { findRoot } from '../root.ts'
import { type Check, ok, warning } from './check.ts'

const OTHERS_MAY_ENTER = 0o077

export const checkHome: Check = async (context) => {
  const { dir } = await openHome(context)
  if (!(await isWritableFolder(dir))) return ok(`${dir} (made at the first start)`)
  const isOpen = process.platform !== 'win32' && ((await stat(dir)).mode & OTHERS_MAY_ENTER) !== 0
  return isOpen ? warning(`Other users may list ${dir}. Close it with \`chmod 700\`.`) : ok(dir)
}

export const checkRoot: Check = async (context, options) => {
  for (const dir of (options.allowDir ?? []).map(resolvePath)) {
    if (await isWritableFolder(dir)) continue
    throw new Problem('notFound', `${dir} does not exist. Create it, or drop its --allow-dir.`)
  }
  const root = await findRoot(await openHome(context), options)
  return ok((await isWritableFolder(root)) ? root : `${root} (made at the first start)`)
}

export const checkSettings: Check = async (context, options) => {
  const root = await findRoot(await openHome(context), options)
  await Promise.all([readSettings(root), readMcpConfig(root)])
  return ok('No fault in ab-settings.json or mcp.json')
}

export const checkAgents: Check = async (context, { root }) => {
  const all = await listAgents(context, root)
  const names = all.flatMap(({ name, installed }) => (installed ? [name] : []))
  if (names.some((name) => !/^(tour$|smalltalk(:|$))/.test(name)))
    return ok(`Installed: ${names.join(', ')}`)
  return warning(
    'Only the tour and the built-in agent are here. `pharo-relay login` gives that a model, and `pharo-relay agents` says how to install others.',
  )
}

/** False where nothing is at `path`. Throws if what is there cannot serve. */
async function isWritableFolder(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined)
  if (!found) return false
  if (!found.isDirectory()) throw new Problem('invalid', `${path} is a file. Name a folder.`)
  await access(path, constants.W_OK).catch((cause) => {
    throw storageProblem('write in', path, cause)
  })
  return true
}
