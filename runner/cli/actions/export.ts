import { open, rm } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { type ExportFormat, exportTopic } from '../../../shared/client/features/export-topic.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { resolvePath } from '../../home/home.ts'
import { hasCode, storageProblem } from '../../system/files/errors.ts'
import type { Context } from '../action.ts'
import { withTopic } from '../connection.ts'
import { oneLine } from '../terminal/text.ts'

interface Options {
  readonly format?: ExportFormat
  readonly output?: string
}

export function exportTranscript(
  context: Context,
  name: string,
  { format, output }: Options,
): Promise<void> {
  const { out } = context
  return withTopic(context, name, async ({ topic }) => {
    if (output) {
      const file = resolvePath(output)
      await save(file, exportTopic(topic, format ?? (/\.json$/i.test(file) ? 'json' : 'markdown')))
      return out.result({ file }, `Exported to ${oneLine(file)}.`)
    }
    const pieces = exportTopic(topic, format ?? (out.json ? 'json' : 'markdown'))
    if (out.json && format === 'markdown') {
      let markdown = ''
      for await (const piece of pieces) markdown += piece
      return out.result({ markdown }, '')
    }
    await pipeline(pieces, process.stdout, { end: false })
  })
}

async function save(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const file = await open(path, 'wx').catch((cause) => {
    if (!hasCode(cause, 'EEXIST')) throw storageProblem('write', path, cause)
    throw new Problem('conflict', `${path} already exists. Give another name, or remove it.`)
  })
  try {
    await pipeline(pieces, file.createWriteStream())
  } catch (error) {
    await rm(path, { force: true })
    throw error
  }
}
