export { ChangeChecks } from './change-checks.tsx'
