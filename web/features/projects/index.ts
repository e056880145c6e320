// Only the Sync tab draws this, so the feature is not in the shell's list.
export { Baselines } from './baselines.tsx'
