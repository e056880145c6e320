import type { Platform } from '../../shared/client/platform/platform.ts'
import { systemClock } from '../../shared/support/clock.ts'
import { dial } from '../system/network/dial.ts'
import { request } from '../system/network/request.ts'
import { nodeCipher } from './cipher.ts'
import { wakingClock } from './waking-clock.ts'

/** What the client needs to run under Node, as the device that lives in `home`. */
export function nodePlatform(home: Pick<Platform, 'store'>): Platform {
  return {
    dial,
    fetch: request,
    store: home.store,
    clock: wakingClock(systemClock),
    cipher: nodeCipher,
  }
}
