import fs from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Script } from 'node:vm'
import { renameFileSync } from '../system/files/rename.ts'

/** By then a long-running command has started, and V8 has not yet dropped what it no longer runs. */
const SETTLED_MS = 10_000

/**
 * V8's bytecode for the functions that one command ran. Node 20 keeps none by itself. A command
 * works without it, so no failure here is reported.
 */
export class CodeCache {
  readonly #installed: string
  readonly #build: string
  readonly #command: string

  /** V8 tells sources apart by their length alone, so `build` must change whenever they do. */
  constructor(installed: string, build: string, command: string) {
    this.#installed = installed
    this.#build = build
    this.#command = command
  }

  read(bundle: string): Buffer | undefined {
    return attempt(() => fs.readFileSync(join(this.#folder(), this.#fileOf(bundle))))
  }

  /** A command that failed has run too little of its code to be worth keeping. */
  writeLater(bundle: string, script: Script): void {
    const write = (exitCode = 0): void => {
      process.off('exit', write)
      if (exitCode === 0) attempt(() => this.#write(bundle, script))
    }
    process.on('exit', write)
    setTimeout(write, SETTLED_MS).unref()
  }

  #write(bundle: string, script: Script): void {
    const folder = this.#folder()
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
    for (const name of fs.readdirSync(folder)) {
      if (!name.startsWith(this.#build)) fs.rmSync(join(folder, name), { force: true })
    }
    const path = join(folder, this.#fileOf(bundle))
    const draft = `${path}.${process.pid}`
    try {
      // V8 would run half a file as readily as a whole one.
      fs.writeFileSync(draft, script.createCachedData(), { flush: true })
      renameFileSync(draft, path)
    } finally {
      fs.rmSync(draft, { force: true })
    }
  }

  /** Beside the bundles, unless they are another user's. */
  #folder(): string {
    try {
      fs.accessSync(this.#installed, fs.constants.W_OK)
      return join(this.#installed, 'bytecode')
    } catch {
      const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
      return join(caches, 'pharo-relay', 'bytecode')
    }
  }

  #fileOf(bundle: string): string {
    return [this.#build, process.version, process.arch, bundle, this.#command].join('-')
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
