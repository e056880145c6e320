export { RefactorDialog } from './refactor-dialog.tsx'
