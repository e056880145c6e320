export { type PlanFile, type PlanFileOptions, readPlanFile } from './read.ts'
