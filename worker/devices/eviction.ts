import { type Env, type Eviction, topicObject, workspaceObject } from '../support/env.ts'

/** Well inside the 50 subrequests that the free plan gives one invocation. */
const FAN_OUT = 20

/** Has every object close the revoked devices' sockets, and name the new epoch on the others. */
export async function evictEverywhere(env: Env, eviction: Eviction): Promise<void> {
  await evictFromTopics(env, eviction, await workspaceObject(env).evict(eviction))
}

/** Calls a few topics, each of which forwards the eviction to its share of the rest. */
export async function evictFromTopics(
  env: Env,
  eviction: Eviction,
  topics: readonly string[],
): Promise<void> {
  const rest = topics.slice(FAN_OUT)
  const calls = topics.slice(0, FAN_OUT).map((id, branch) => {
    const share = rest.filter((_, index) => index % FAN_OUT === branch)
    return topicObject(env, id).evict(eviction, share)
  })
  // One topic's failure must not cut the other calls short.
  await Promise.allSettled(calls)
  await Promise.all(calls)
}
