import { pipeline } from 'node:stream/promises'
import { type ExportFormat, exportTopic } from '../../../shared/features/export/client.ts'
import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { resolvePath } from '../../home/home.ts'
import { writeNewFile } from '../../system/files/new-file.ts'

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
      const byName = /\.json$/i.test(file) ? 'json' : 'markdown'
      await writeNewFile(file, exportTopic(topic, format ?? byName))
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
