import type { ServerName } from '../names.ts'
import type { Tool } from '../tool.ts'
import { analysisTools } from './analysis.ts'
import { debuggingTools } from './debugging.ts'
import { interopReadingTools, readingTools } from './reading.ts'
import { interopRunningTools, runningTools } from './running.ts'
import { interopSyncTools, syncTools } from './sync.ts'
import { validationTools, validatorTools } from './validation.ts'
import { interopWritingTools, writingTools } from './writing.ts'

/** No two tools share a name, so that `pharo-relay mcp` can serve them all together. */
export const TOOLS: Record<ServerName, readonly Tool[]> = {
  pharo: [
    ...readingTools,
    ...analysisTools,
    ...runningTools,
    ...debuggingTools,
    ...writingTools,
    ...syncTools,
    ...validationTools,
  ],
  'smalltalk-interop': [
    ...interopReadingTools,
    ...interopRunningTools,
    ...interopWritingTools,
    ...interopSyncTools,
  ],
  'smalltalk-validator': validatorTools,
}

export const INSTRUCTIONS = [
  'These tools reach a live Pharo image, in which a human may be editing too.',
  'Read classes from the image rather than guess at their API.',
  'To change code: edit the Tonel files, validate them, import the package, run its tests.',
  'When a test fails, read its stack, look around with pharo_debug, mend, restart the frame and resume.',
  'Never load or write out packages by evaluating code. A conflict is for the human to decide.',
].join(' ')
