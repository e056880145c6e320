export { RelayCopy } from './relay-copy.ts'
export { type TransferProgress, type TransferResult, transferTopics } from './transfer.ts'
