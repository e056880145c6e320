/** The latest stable Pharo, which is downloaded unless another is asked for. */
export const STABLE_VERSION = '13'

export const OLDEST_VERSION = 12
