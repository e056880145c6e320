export const isTouch = (): boolean => matchMedia('(pointer: coarse)').matches
