import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { resolvePath } from '../../home/home.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { launchd } from './launchd.ts'
import { type Job, type Manager, runTool } from './manager.ts'
import { systemd } from './systemd.ts'

/** This system's manager, for the service of one home. */
export function managerFor(home: string): Manager {
  const name = serviceName(home)
  if (process.platform === 'darwin') {
    return launchd(name, { home: homedir(), uid: process.getuid?.() ?? 0 }, runTool)
  }
  if (process.platform === 'linux') {
    const { XDG_CONFIG_HOME: config = '' } = process.env
    return systemd(name, isAbsolute(config) ? config : join(homedir(), '.config'), runTool)
  }
  const remedy = 'Have your system start `pharo-relay service run` when you log in.'
  throw new Problem('invalid', `A service needs systemd or launchd. ${remedy}`)
}

/** If the manager refuses, the file is put back as it was. */
export async function installService(manager: Manager, job: Job): Promise<void> {
  const earlier = await readFile(manager.file, 'utf8').catch(() => undefined)
  await replaceFile(manager.file, manager.define(job))
  try {
    await manager.start()
  } catch (error) {
    await replaceFile(manager.file, earlier)
    throw error
  }
}

/** False if it was not installed. */
export async function uninstallService(manager: Manager): Promise<boolean> {
  if (!existsSync(manager.file)) return false
  await manager.stop()
  await replaceFile(manager.file, undefined)
  await manager.forget?.()
  return true
}

function serviceName(home: string): string {
  if (home === resolvePath('~/.pharo-relay')) return 'pharo-relay'
  return `pharo-relay-${createHash('sha256').update(home).digest('hex').slice(0, 8)}`
}

/** Recreates the file so that it is always private, because its variables may hold keys. */
async function replaceFile(path: string, text: string | undefined): Promise<void> {
  try {
    await rm(path, { force: true })
    if (text === undefined) return
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, text, { mode: 0o600 })
  } catch (cause) {
    throw storageProblem('write', path, cause)
  }
}
