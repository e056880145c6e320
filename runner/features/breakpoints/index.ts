import { defineFeature } from '../../core/feature.ts'
import { listBreakpoints, removeBreakpoint, setBreakpoint } from './breakpoints.ts'

export {
  describeBreakpoints,
  listBreakpoints,
  removeBreakpoint,
  setBreakpoint,
} from './breakpoints.ts'

/** Lets devices set breakpoints in a topic's image. The image keeps them. */
export const breakpoints = defineFeature({
  name: 'breakpoints',
  start: () => ({
    forTopic: (_, binding) => ({
      queries: { breakpoints: () => listBreakpoints(binding.peek()) },
      controls: {
        setBreakpoint: async (wanted) => setBreakpoint(await binding.use(), wanted),
        removeBreakpoint: async ({ id }) => removeBreakpoint(await binding.use(), id),
      },
    }),
  }),
})
