export { Devices } from './devices/devices.ts'
export { app as default } from './http/app.ts'
export { Topic } from './topic/topic.ts'
export { Workspace } from './workspace/workspace.ts'
