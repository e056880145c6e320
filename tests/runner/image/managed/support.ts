import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { copySavedImage, type Recovery, VmPool } from '../../../../runner/image/managed/index.ts'
import type { Image } from '../../../../runner/image/types.ts'
import { type Clock, systemClock } from '../../../../shared/support/clock.ts'
import { testVm } from '../../../support/pharo/vm.ts'
import { minimalEnv } from '../../../support/processes.ts'

export const DEMO = {
  Demo: `Class { #name : 'Answer', #superclass : 'Object', #category : 'Demo', #package : 'Demo' }

{ #category : 'accessing' }
Answer >> value [
	^ 1
]
`,
}

const ANSWER = { className: 'Answer', classSide: false }

export const setAnswer = (image: Image, answer: number) =>
  image.compileMethod({ ...ANSWER, source: `value\n\t^ ${answer}` })

/** Reads the method's source, which a real image keeps in its changes file. */
export async function answerIn(image: Image) {
  return Number(/\d+/.exec(await image.methodSource({ ...ANSWER, selector: 'value' })))
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** A pool and a scratch folder, until the test ends. */
export async function openPool({ clock = systemClock as Clock, maxRunning = 4 } = {}) {
  const dir = await realpath(await mkdtemp(join(tmpdir(), "images é '")))
  const vm = await testVm()
  const env = minimalEnv(dir)
  const reports: string[] = []
  const settings = { maxRunning, idleMs: 600_000 }
  const pool = new VmPool({
    clock,
    env,
    settings: () => settings,
    reloadSettings: async () => {},
    report: (m) => reports.push(m),
  })
  onTestFinished(async () => {
    await pool.close()
    await rm(dir, { recursive: true, force: true })
  })
  /** Manages a copy of a saved image. */
  async function manageCopy(base: string, name: string, options = {}) {
    const file = await copySavedImage(base, join(dir, name))
    const managed = pool.manage({ name, vm, file, ...options })
    const recoveries: Recovery[] = []
    managed.onRecovered((recovery) => recoveries.push(recovery))
    return Object.assign(managed, { recoveries })
  }
  return { dir, vm, env, pool, settings, reports, manageCopy }
}
