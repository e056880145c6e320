export { putDefinition, removeDefinition, respell } from './edit.ts'
export { type Definition, hasConflictMarker, parseTonel, type TonelFile } from './parse.ts'
