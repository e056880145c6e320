import { signal } from '@preact/signals-core'
import type { Platform } from '../../shared/client/platform/platform.ts'
import { webPlatform } from '../../shared/client/platform/platform.ts'
import { browserStore } from './store.ts'

/** Whether the browser has cleared this site's data under the open page. */
export const storeWiped = signal(false)

export const platform: Platform = webPlatform(browserStore(() => (storeWiped.value = true)))
