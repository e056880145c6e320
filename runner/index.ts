// `pharo-relay`: the package's API under Node. It adds what needs files to `pharo-relay/client`.

export * from '../shared/index.ts'
export { connect } from './connect.ts'
export { type PlanFile, readPlanFile } from './features/orchestration/file/read.ts'
