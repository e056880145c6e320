import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

const MEGABYTES = 8
const PRIVATE = ['--map-root-user', '--mount']

export const canMount =
  spawnSync('unshare', [...PRIVATE, 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0

/** Puts a small tmpfs on `dir`, which only the commands given to `inside` see. */
export async function smallDisk(dir: string) {
  mkdirSync(dir, { recursive: true })
  const mount = `mount -t tmpfs -o size=${MEGABYTES}m,mode=700 none "$0" && echo && exec cat`
  const holder = spawn('unshare', [...PRIVATE, 'sh', '-c', mount, dir])
  onTestFinished(() => void holder.kill())
  await once(holder.stdout, 'data')
  const ballast = join(`/proc/${holder.pid}/root`, dir, 'ballast')
  const enter = ['-t', String(holder.pid), '--user', '--mount', '--preserve-credentials']
  const type = execFileSync('nsenter', [...enter, 'stat', '-fc', '%T', dir], { encoding: 'utf8' })
  if (type.trim() !== 'tmpfs') throw new Error(`${dir} is not on a disk of its own.`)
  return {
    inside: (argv: string[]) => ['nsenter', ...enter, ...argv],
    fill() {
      try {
        writeFileSync(ballast, Buffer.alloc(MEGABYTES * 2 ** 20 + 1))
      } catch (error) {
        if (error.code === 'ENOSPC') return
      }
      throw new Error('The disk did not fill.')
    },
    free: () => rmSync(ballast),
  }
}
