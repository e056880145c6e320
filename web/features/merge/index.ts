// The Review tab shows these, so this feature registers nothing with the shell.
export { MergeButtons } from './merge-buttons.tsx'
