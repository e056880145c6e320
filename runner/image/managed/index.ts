export { copyRunningImage, copySavedImage, fileOfRunning, requireRoomForCopy } from './files.ts'
export { findVm, launchVm } from './launch-vm.ts'
export type { ManagedImage, Recovery } from './managed-image.ts'
export { VmPool } from './pool.ts'
