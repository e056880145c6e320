// Acts as PharoRelayPackages is written to.
import type { Pharo } from './index.ts'

const markOf = ({ memory }: Pharo, request) =>
  JSON.stringify([request.version, memory.definitionsOf(request.package).methods])

/** These run outside the guard, and answer their value as it is. */
export const PACKAGES_OPS = {
  confirmVersion(pharo: Pharo, request) {
    const { loaded } = pharo.memory.data
    if (loaded.get(request.package) !== markOf(pharo, request)) loaded.delete(request.package)
    return loaded.has(request.package)
  },
  noteVersion(pharo: Pharo, request) {
    pharo.memory.data.loaded.set(request.package, markOf(pharo, request))
    return null
  },
}
