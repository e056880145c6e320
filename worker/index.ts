export { Devices } from './devices/devices.ts'
export { site as default } from './http/site.ts'
export { Topic } from './topic/topic.ts'
export { Workspace } from './workspace/workspace.ts'
