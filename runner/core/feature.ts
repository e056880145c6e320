import type { ReadonlySignal } from '@preact/signals-core'
import type { OffloadedRead } from '../../shared/protocol/offload.ts'
import type { QueryParams } from '../../shared/protocol/queries.ts'
import type { RunnerCard } from '../../shared/protocol/runner-card.ts'
import type { ImageBinding } from '../image/binding.ts'
import type { RunnerOptions } from '../options.ts'
import type { TopicDeps } from '../topics/deps.ts'
import type { DraftServers } from '../topics/early-agents.ts'
import type { QueryHandlers, TopicContext, TopicFeature } from '../topics/feature.ts'
import type { RunnerImages } from './images.ts'

/** What a feature may use of the runner. */
export interface RunnerContext
  extends RunnerOptions,
    RunnerImages,
    Pick<TopicDeps, 'agents' | 'directories' | 'settings' | 'volume'> {}

/** What a started feature adds to the runner. */
export interface RunnerHooks {
  /** Makes the feature's hooks for an ordinary topic. */
  forTopic?(topic: TopicContext, binding: ImageBinding): TopicFeature | TopicFeature[]
  /** The same for the hidden topics of one kind. */
  readonly hidden?: { readonly kind: string; forTopic(topic: TopicContext): TopicFeature }
  /** Answers about the runner as a whole. */
  readonly queries?: QueryHandlers
  /** Fields of the runner's card that change while it runs. */
  readonly card?: ReadonlySignal<Partial<RunnerCard>>
  /** Throws if the topic could not be created in `dir`. */
  checkDraft?(draft: QueryParams<'checkDraft'>, dir: string): Promise<void>
  /** The MCP servers for the agent of a topic that is yet to be made. */
  draftServers?(): Promise<DraftServers>
  /** Answers the relay from a topic's offloaded part. Undefined if that cannot be read. */
  readOffloaded?(topic: string, read: OffloadedRead): Promise<unknown>
  /** Called once every topic has stopped. */
  close?(): void | Promise<void>
}

/** The runner's side of a feature. Each feature's `index.ts` exports one. */
export interface Feature<Api = unknown, Needs = Record<string, unknown>> {
  /** The name of its folder. */
  readonly name: string
  /** These start first, and `start` gets the `api` of each. This does not order the hooks. */
  readonly needs?: { readonly [Key in keyof Needs]: Feature<Needs[Key]> }
  /** The names of the features whose hooks must run before this one's. */
  readonly after?: readonly string[]
  start(runner: RunnerContext, needs: Needs): RunnerHooks & { readonly api?: Api }
}

/** Infers a feature's types, so that `start` is typed by what the feature needs. */
export function defineFeature<Api, Needs extends Record<string, unknown>>(
  feature: Feature<Api, Needs>,
): Feature<Api> {
  return feature
}

/** Starts each feature once. The results are in the order in which their hooks run. */
export function startFeatures(features: readonly Feature[], runner: RunnerContext): RunnerHooks[] {
  const started = new Map<Feature, ReturnType<Feature['start']>>()

  function start(feature: Feature): ReturnType<Feature['start']> {
    const known = started.get(feature)
    if (known) return known
    const needs = Object.entries(feature.needs ?? {}).map(([key, need]) => {
      if (features.includes(need)) return [key, start(need).api]
      throw new Error(`The feature ${feature.name} needs ${need.name}, which is not listed.`)
    })
    const hooks = feature.start(runner, Object.fromEntries(needs))
    started.set(feature, hooks)
    return hooks
  }

  return inHookOrder(features).map(start)
}

/** Keeps the given order, except that a feature waits for those that it runs after. */
export function inHookOrder(features: readonly Feature[]): Feature[] {
  const waiting = new Set(features)
  const placed = new Map<string, Feature>()
  while (waiting.size > 0) {
    const next = [...waiting].find(({ after = [] }) => after.every((name) => placed.has(name)))
    if (!next) {
      const names = [...waiting].map(({ name }) => name).join(', ')
      throw new Error(`These features run after one that is not listed, or in a circle: ${names}.`)
    }
    waiting.delete(next)
    placed.set(next.name, next)
  }
  return [...placed.values()]
}
