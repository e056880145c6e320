import { dirname, parse, relative, resolve } from 'node:path'
import { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import type { PlanMistake } from '../../../../shared/features/orchestration/schema.ts'
import { LIMITS } from '../../../../shared/protocol/limits.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { expandTilde } from '../../../system/files/tilde.ts'
import { isInside, resolveLinks } from '../../../topics/directories.ts'
import { type Complain, describe, readFields, stepKindOf } from './fields.ts'
import type { ListKey } from './keys.ts'
import { readValue } from './source.ts'
import { type Fields, type FileValue, MAX_DEPTH, MAX_STEPS, TOO_DEEP, Unreadable } from './value.ts'

export interface PlanFileOptions {
  /** Where a relative path starts, and what messages name files from. Default: the process's. */
  readonly cwd?: string
  /** Sees the real path of each file before it is read, and throws a Problem to refuse it. */
  readonly admit?: (path: string) => unknown
}

export interface PlanFile {
  readonly plan: Orchestration
  /** The mistake as one line: `arena.yaml, line 7: <message>`. */
  locate(mistake: PlanMistake): string
}

type RawStep = Record<string, unknown>

/** The reader's position in the plan. */
interface Place {
  readonly path: readonly number[]
  readonly file: string
  /** The files that included this one, outermost first. */
  readonly includers: readonly string[]
}

const MAX_SHOWN = 20
/** A plan is sent as one command. This leaves room for the JSON around its values. */
const MAX_KIB = LIMITS.commandBytes / 1024 - 12

/** Reads YAML or JSON, with the files that it includes. A Problem lists every mistake, one a line. */
export async function readPlanFile(path: string, options: PlanFileOptions = {}): Promise<PlanFile> {
  const cwd = await resolveLinks(resolve(options.cwd ?? '.'))
  const reader = new PlanReader(cwd, options.admit)
  const raw = await reader.file(pathFrom(cwd, path), [], [])
  const mistakes = [...reader.mistakes]
  if (mistakes.length > 0) {
    const more = mistakes.length > MAX_SHOWN ? [`And ${mistakes.length - MAX_SHOWN} more.`] : []
    throw new Problem('invalid', [...mistakes.slice(0, MAX_SHOWN), ...more].join('\n'))
  }
  return { plan: Orchestration.parse(raw), locate: (mistake) => reader.locate(mistake) }
}

class PlanReader {
  readonly mistakes = new Set<string>()
  readonly #cwd: string
  readonly #admit: PlanFileOptions['admit']
  /** By a node's path, and by its path and a key. */
  readonly #origins = new Map<string, string>()
  #steps = 0
  #kib = 0

  constructor(cwd: string, admit: PlanFileOptions['admit']) {
    this.#cwd = cwd
    this.#admit = admit
  }

  async file(wanted: string, path: Place['path'], includers: Place['includers']): Promise<RawStep> {
    const file = await resolveLinks(wanted)
    await this.#admit?.(file)
    if (includers.includes(file)) {
      const circle = [...includers.slice(includers.indexOf(file)), file]
      const shown = circle.map((each) => this.#name(each))
      throw new Problem('invalid', `${shown[0]} includes itself: ${shown.join(' > ')}.`)
    }
    try {
      const top = await readValue(file)
      if (top.type !== 'map') {
        throw new Unreadable(top.line, `the file must have "steps", and is ${describe(top)}`)
      }
      const fields = new Map(top.fields)
      fields.delete('$schema')
      const place = { path, file, includers }
      return { name: parse(wanted).name, ...(await this.#node({ ...top, fields }, place, 'steps')) }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
      this.#complainer(file)(error.line, error.message)
      return {}
    }
  }

  /** An error in an inherited key is reported where the key was set. */
  locate({ path, key, message }: PlanMistake): string {
    const steps = path.split('.').filter(Boolean)
    const upwards = [...steps.map((_, up) => steps.slice(0, steps.length - up).join('.')), '']
    const candidates = [...(key ? upwards.map((each) => `${each} ${key}`) : []), ...upwards]
    return `${candidates.map((each) => this.#origins.get(each)).find(Boolean)}: ${message}`
  }

  async #node(
    node: { line: number; fields: Fields },
    place: Place,
    kind = stepKindOf(node.fields),
  ): Promise<RawStep> {
    const { file, path, includers } = place
    const complain = this.#complainer(file)
    const { file: included, ...own } = readFields(kind, node, complain)
    if (typeof own.dir === 'string') own.dir = pathFrom(dirname(file), own.dir)
    this.#kib += Buffer.byteLength(JSON.stringify(own)) / 1024
    if (this.#kib > MAX_KIB) {
      complain(
        node.line,
        `the plan is over ${MAX_KIB} KiB by here. Have agents read long texts from files`,
      )
    }

    let below: RawStep = {}
    if (typeof included === 'string') {
      const wanted = pathFrom(dirname(file), included)
      below = await this.file(wanted, path, [...includers, file]).catch((error) => {
        if (!(error instanceof Problem)) throw error
        complain(node.fields.get('file')?.line ?? node.line, error.message)
        return {}
      })
    } else if (kind !== 'file' && kind !== 'title') {
      below = { [kind]: await this.#list(kind, node.fields, place) }
    }

    const at = path.join('.')
    this.#origins.set(at, this.#origin(file, node.line))
    for (const [key, { line }] of node.fields) {
      if (key in own) this.#origins.set(`${at} ${key}`, this.#origin(file, line))
    }
    return { ...below, ...own }
  }

  async #list(key: ListKey, fields: Fields, place: Place): Promise<RawStep[]> {
    const field = fields.get(key)
    if (!field || field.value.type === 'nothing') return []
    const { line, value } = field
    if (value.type !== 'list' || value.items.length === 0) {
      const rule = `"${key}" must be a list of one step or more`
      this.#complainer(place.file)(line, `${rule}, not ${describe(value)}`)
      return []
    }
    const steps: RawStep[] = []
    for (const [index, item] of value.items.entries()) {
      if (this.#steps > MAX_STEPS || this.#kib > MAX_KIB) break
      steps.push(await this.#step(item, { ...place, path: [...place.path, index] }))
    }
    return steps
  }

  async #step(value: FileValue, place: Place): Promise<RawStep> {
    const complain = this.#complainer(place.file)
    if (++this.#steps > MAX_STEPS) complain(value.line, `a run has at most ${MAX_STEPS} steps`)
    else if (place.path.length > MAX_DEPTH) complain(value.line, TOO_DEEP)
    else if (value.type === 'map') return this.#node(value, place)
    else complain(value.line, `a step must be like { title: Review }, not ${describe(value)}`)
    return {}
  }

  #complainer(file: string): Complain {
    return (line, cause) => {
      this.mistakes.add(`${this.#origin(file, line)}: ${cause.replace(/(?<![.?])$/, '.')}`)
    }
  }

  #origin(file: string, line: number): string {
    return `${this.#name(file)}, line ${line}`
  }

  #name(file: string): string {
    return isInside(this.#cwd, file) ? relative(this.#cwd, file) : file
  }
}

function pathFrom(folder: string, path: string): string {
  return resolve(folder, expandTilde(path))
}
