export { copyRunningImage, copySavedImage } from './files.ts'
export { launchVm } from './launch-vm.ts'
export type { ManagedImage, ManagedState, Recovery } from './managed-image.ts'
export { VmPool } from './pool.ts'
