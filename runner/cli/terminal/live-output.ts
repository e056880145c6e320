import { Output } from './output.ts'

const WRAP_OFF = '\u001b[?7l'
const WRAP_ON = '\u001b[?7h'

/** Keeps a block that can be redrawn at the foot of standard error. Notes go above it. */
export class LiveOutput extends Output {
  #lines: readonly string[] = []

  get canRedraw(): boolean {
    return !this.json && process.stderr.isTTY === true && process.env.TERM !== 'dumb'
  }

  /** The most lines that a block may have, since lines that scroll away cannot be erased. */
  get height(): number {
    return Math.max(3, (process.stderr.rows || 24) - 1)
  }

  /** Lines are cut at the edge by the terminal, which alone knows how wide each character is. */
  draw(lines: readonly string[]): void {
    const erase = this.#lines.length > 0 ? `\r\u001b[${this.#lines.length}A\u001b[J` : ''
    const block = lines.length > 0 ? `${WRAP_OFF}${lines.join('\n')}\n${WRAP_ON}` : ''
    process.stderr.write(erase + block)
    this.#lines = lines
  }

  /** Shows a status line on a terminal. Without `text`, clears it. */
  status(text?: string): void {
    if (this.canRedraw) this.draw(text ? [this.paintAside.dim(text)] : [])
  }

  /** Shows `text` for as long as `work` takes. */
  during<T>(text: string, work: Promise<T>): Promise<T> {
    this.status(text)
    return work.finally(() => this.status())
  }

  /** Leaves the block where it is, so that notes go below it. */
  release(): void {
    this.#lines = []
  }

  override note(text: string): void {
    const lines = this.#lines
    this.draw([])
    super.note(text)
    this.draw(lines)
  }
}
