import { webPlatform } from '../../shared/client/connect.ts'
import type { Platform } from '../../shared/client/platform.ts'
import { browserStore } from './store.ts'

export const platform: Platform = webPlatform(browserStore())
