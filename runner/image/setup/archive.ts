// Downloads a zip archive and unpacks it.
import { execFile } from 'node:child_process'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { throughProxy } from '../../system/network/fetch.ts'

const MIB = 1024 * 1024

/** How a long step of the set-up is followed and stopped. */
export interface SetupContext {
  readonly env: NodeJS.ProcessEnv
  readonly signal: AbortSignal
  /** `detail` changes often, and is only worth showing where it can be redrawn. */
  progress(step: string, detail?: string): void
}

/** Unpacks the archive at `url` into `dir`. `what` names it for the user. */
export async function downloadInto(
  dir: string,
  url: string,
  what: string,
  context: SetupContext,
): Promise<void> {
  const step = `Downloading ${what}`
  const archive = join(dir, 'download.zip')
  context.progress(step)
  await mkdir(dir, { recursive: true })
  await writeFile(archive, chunksOf(url, step, context))
  await unzip(archive, dir, url, context.signal)
  await rm(archive)
}

async function* chunksOf(
  url: string,
  step: string,
  { signal, progress }: SetupContext,
): AsyncGenerator<Uint8Array> {
  try {
    const { ok, status, headers, body } = await throughProxy(fetch)(url, { signal })
    if (!ok || !body) {
      const remedy = status === 404 ? 'It may not exist for this system.' : 'Try again later.'
      throw new Problem('failed', `${url} answered ${status}. ${remedy}`)
    }
    const total = Number(headers.get('content-length'))
    const ofTotal = total > 0 ? ` of ${(total / MIB).toFixed(1)}` : ''
    let received = 0
    for await (const chunk of body) {
      received += chunk.length
      progress(step, `${(received / MIB).toFixed(1)}${ofTotal} MiB`)
      yield chunk
    }
  } catch (error) {
    if (error instanceof Problem || signal.aborted) throw error
    const cause = messageOf((error instanceof Error && error.cause) || error)
    const remedy = 'Check the network and HTTPS_PROXY, and try again.'
    throw new Problem('failed', `The download of ${url} failed (${cause}). ${remedy}`)
  }
}

/** The system's own tool keeps the modes and links that a VM needs. Windows's `tar` reads zip. */
async function unzip(
  archive: string,
  dir: string,
  url: string,
  signal: AbortSignal,
): Promise<void> {
  const [program, args]: [string, string[]] =
    process.platform === 'win32'
      ? [join(process.env.SystemRoot ?? '', 'System32', 'tar.exe'), ['-xf', archive, '-C', dir]]
      : ['unzip', ['-oq', archive, '-d', dir]]
  await promisify(execFile)(program, args, { signal }).catch((error) => {
    signal.throwIfAborted()
    if (error.code === 'ENOENT') {
      throw new Problem('notFound', `${program} is not installed. Install it, and try again.`)
    }
    const remedy = 'Check that the disk has room, and that no proxy or portal changed it.'
    throw new Problem('failed', `${url} could not be unpacked. ${remedy}`, { cause: error })
  })
}
