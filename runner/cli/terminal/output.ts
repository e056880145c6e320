import picocolors from 'picocolors'
import { neutralise, neutraliseButColours, toJsonLine } from './text.ts'

export type Paint = ReturnType<typeof picocolors.createColors>

/** Results go to standard output, as text or as JSON; everything else goes to standard error. */
export class Output {
  readonly json: boolean
  readonly paint = paintFor(process.stdout)
  readonly paintAside = paintFor(process.stderr)

  constructor(json: boolean) {
    this.json = json
  }

  /** Colour codes in `text` are kept, so neutralise untrusted text before painting it. */
  result(value: object, text: string): void {
    this.results([value], text)
  }

  results(values: readonly object[], text: string): void {
    const lines = this.json ? values.map(toJsonLine) : [neutraliseButColours(text)].filter(Boolean)
    if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`)
  }

  /** Something worth knowing that is not the result. */
  note(text: string): void {
    process.stderr.write(`${this.paintAside.dim(neutralise(text))}\n`)
  }

  error(error: unknown): void {
    // Not `messageOf`, whose module would load zod for every `--help`.
    const message = error instanceof Error ? error.message : String(error)
    process.stderr.write(`${this.paintAside.red('error:')} ${neutralise(message)}\n`)
    if (process.env.PHARO_RELAY_DEBUG) console.error(error)
  }
}

function paintFor(stream: NodeJS.WriteStream): Paint {
  const { FORCE_COLOR } = process.env
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && stream.hasColors()
  return picocolors.createColors(wanted)
}
