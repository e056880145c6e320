import { access, constants, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import which from 'which'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { McpServer } from '../../agents/types.ts'
import { openHome } from '../../cli/device.ts'
import { findRoot, overlookedRoot } from '../../cli/root.ts'
import { resolvePath } from '../../home/home.ts'
import { readSettings } from '../../settings/index.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { readMcpConfig, SERVER_NAMES } from '../mcp/index.ts'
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
  const overlooked = await overlookedRoot(root, options)
  if (overlooked) return warning(overlooked)
  return ok((await isWritableFolder(root)) ? root : `${root} (made at the first start)`)
}

export const checkSettings: Check = async (context, options) => {
  const root = await findRoot(await openHome(context), options)
  const [, mcp] = await Promise.all([readSettings(root), readMcpConfig(root)])
  return mcp.warning ? warning(mcp.warning) : ok('No fault in ab-settings.json or mcp.json')
}

export const checkMcpServers: Check = async (context, options) => {
  const root = await findRoot(await openHome(context), options)
  const { servers } = await readMcpConfig(root).catch(() => ({ servers: [] }))
  if (servers.length === 0) return undefined
  const faults = await Promise.all(servers.map(faultsOf))
  if (faults.flat().length > 0) return warning(faults.flat().join(' '))
  return ok(`Your own: ${servers.map(({ name }) => name).join(', ')}`)
}

async function faultsOf(server: McpServer): Promise<string[]> {
  const { name } = server
  if (SERVER_NAMES.some((ours) => ours === name)) {
    return [
      `"${name}" in mcp.json replaces the built-in server of that name, and its guards. Remove the entry unless you mean that.`,
    ]
  }
  if (server.type !== 'stdio') return []
  if (server.cwd && isAbsolute(server.cwd) && !(await stat(server.cwd).catch(() => false))) {
    return [`"${name}" runs in ${server.cwd}, which was not found. Create it, or correct mcp.json.`]
  }
  // A relative path starts from each topic's directory.
  if (server.command.startsWith('.')) return []
  if (await which(server.command, { nothrow: true })) return []
  return [
    `"${name}" needs ${server.command}, which was not found. Install it, or correct mcp.json.`,
  ]
}

/** False where nothing is at `path`. Throws if it is a file or is not writable. */
async function isWritableFolder(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined)
  if (!found) return false
  if (!found.isDirectory()) throw new Problem('invalid', `${path} is a file. Name a folder.`)
  await access(path, constants.W_OK).catch((cause) => {
    throw storageProblem('write in', path, cause)
  })
  return true
}
