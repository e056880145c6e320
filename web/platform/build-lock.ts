/** A tab holds a lock of this name plus its script's path, so that its build stays cached. */
export const BUILD_LOCK = 'pharo-relay/build:'
