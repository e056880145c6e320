import * as z from 'zod/mini'
import { MergeChoices, MergeResult } from './schema.ts'

const merge = { params: z.object({ choices: z.optional(MergeChoices) }), result: MergeResult }

export const mergeProtocol = { controls: { updateFromBase: merge, mergeIntoBase: merge } }
