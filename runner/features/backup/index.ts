export { type TransferProgress, type TransferResult, transferTopics } from './transfer.ts'
