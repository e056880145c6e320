import * as z from 'zod/mini'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageEntry } from '../../image/images.ts'
import type { Image } from '../../image/types.ts'
import type { Answer } from './attachment.ts'
import { type CallContext, type Calls, defineCall } from './call.ts'
import { ConsentGuard } from './consent.ts'
import { OwnClient } from './own-client.ts'
import { scriptingCalls } from './scripting/calls.ts'
import { serveImage } from './serve.ts'
import { TOPIC_CALLS } from './topics/calls.ts'

const CALLS: Calls = {
  ...scriptingCalls,
  ...TOPIC_CALLS,
  ping: defineCall({
    params: z.object({}),
    agents: 'allow',
    run: (_params, { runner, image, caller }) => ({
      runner: runner.name,
      image: image.name,
      caller,
    }),
  }),
}

/** Lets Smalltalk in the runner's images use topics and runs. */
export const imageClient = defineFeature({
  name: 'image-client',
  start(runner) {
    const { images, membership, report } = runner
    const guard = new ConsentGuard()
    const client = new OwnClient(membership.platform)
    const served = new Map<Image, { stop: AbortController; done: Promise<void> }>()

    function answerFor(image: ImageEntry): Answer {
      return async ({ name, params: json, topic, subscribes }, signal, emit) => {
        const call = Object.hasOwn(CALLS, name) ? CALLS[name] : undefined
        if (!call) throw new Problem('version', `This runner has no call "${name}". Update it.`)
        const params = parseOrRefuse(call.params, parseJson(json), `the call ${name}`)
        const caller: CallContext['caller'] = topic ? { kind: 'agent', topic } : { kind: 'user' }
        const context = { caller, image, signal, runner, emit, client: () => client.get() }
        // A subscription may last for ever, so it does not keep a managed image running.
        const release = subscribes ? undefined : image.vm?.hold()
        try {
          await guard.admit(call, params, context)
          signal.throwIfAborted()
          return await call.run(params, context)
        } finally {
          release?.()
        }
      }
    }

    // Two names may stand for one image, which is served once.
    const unsubscribe = images.all.subscribe((entries) => {
      for (const [image, { stop }] of served) {
        if (entries.some((entry) => entry.image === image)) continue
        stop.abort()
        served.delete(image)
      }
      for (const entry of entries) {
        if (served.has(entry.image)) continue
        const stop = new AbortController()
        const options = { runner: membership.device.id, answer: answerFor(entry), report }
        const done = serveImage(entry.image, { ...options, stopped: stop.signal })
        served.set(entry.image, { stop, done })
      }
    })

    return {
      forTopic: (topic) => guard.forTopic(topic),
      async close() {
        unsubscribe()
        for (const { stop } of served.values()) stop.abort()
        await Promise.all([...served.values()].map(({ done }) => done))
        await client.close()
      },
    }
  },
})
