import { describeError } from '../../shared/protocol/describe-error.ts'
import type { ErrorReport } from '../../shared/protocol/error-report.ts'
import { Problem } from '../../shared/protocol/problem.ts'

/** The image ran the request, and Smalltalk signalled an error. */
export class SmalltalkError extends Problem {
  readonly description: string

  constructor(description: string, report: ErrorReport = {}) {
    const code = /^(Key)?NotFound\b/.test(description) ? 'notFound' : 'failed'
    // A name that the image lacks needs no stack to explain it.
    super(code, describeError(`Pharo answered: ${description}`, code === 'failed' ? report : {}))
    this.description = description
  }
}

/** Nothing came back. The image may or may not have done what was asked. */
export class NoReply extends Problem {
  readonly state: 'frozen' | 'gone'

  constructor(state: 'frozen' | 'gone', message: string, options?: ErrorOptions) {
    super('offline', message, options)
    this.state = state
  }
}

export function frozen(deadlineMs: number): NoReply {
  const remedy = 'Look in Pharo for a busy loop or an open debugger.'
  return new NoReply('frozen', `The image did not answer in ${deadlineMs / 1000} s. ${remedy}`)
}

export function gone(url: string | undefined, cause?: unknown): NoReply {
  const message = url
    ? `No image answers at ${url}. Start Pharo with PharoSmalltalkInteropServer, or give --pharo.`
    : 'No image is in use, as --pharo is none. Give it the URL of an interop server.'
  return new NoReply('gone', message, { cause })
}

/** What `gone` is for an image that the runner starts itself. */
export function notRunning(cause?: unknown): NoReply {
  const remedy = 'It starts again when it is needed, so try once more.'
  return new NoReply('gone', `The image stopped before it answered. ${remedy}`, { cause })
}
