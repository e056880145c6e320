import * as z from 'zod/mini'

const Names = z.array(z.string())

/** A folder that topics may use. `missing` if it is no longer there. */
const Project = z.object({
  dir: z.string(),
  name: z.string(),
  branch: z.optional(z.string()),
  missing: z.optional(z.boolean()),
})
export type Project = z.infer<typeof Project>

export const projectsProtocol = {
  controls: {
    /** The name may be left out where the folder has one baseline. Refused during a turn. */
    loadBaseline: {
      params: z.object({ name: z.optional(z.string()) }),
      result: z.object({ name: z.string(), warnings: Names }),
    },
  },
  queries: {
    projects: { params: z.object({}), result: z.array(Project) },
    /** The baselines in the topic's source folder, without `BaselineOf`. */
    baselines: { params: z.object({ topic: z.string() }), result: Names },
  },
}
