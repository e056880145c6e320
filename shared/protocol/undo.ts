import * as z from 'zod/mini'

export const HistoryCause = z.enum(['import', 'export', 'undo', 'redo', 'restore'])
export type HistoryCause = z.infer<typeof HistoryCause>
