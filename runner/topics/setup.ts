import * as z from 'zod/mini'
import type { RunPart } from '../../shared/features/orchestration/schema.ts'
import type { TopicDraft } from '../../shared/protocol/commands.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import { kindOf } from '../../shared/protocol/kinds.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { amendCard } from './card.ts'
import type { Channel } from './channel/channel.ts'
import type { TopicDeps } from './deps.ts'
import type { SetUpCard, TopicFeature } from './feature.ts'
import { postNotice } from './notices.ts'

/**
 * Set in the journal while a topic is being set up, when a feature may still change its directory.
 */
const SETTING_UP = 'settingUp'
const SettingUp = z.object({ created: z.boolean() })

/** Creates a topic's card, and chooses or changes its directory. */
export class TopicSetup {
  readonly #deps: TopicDeps
  readonly #channel: Channel
  readonly #features: () => readonly TopicFeature[]
  /** What an earlier runner had done of the set-up when it stopped. */
  readonly #interrupted: z.infer<typeof SettingUp> | undefined

  constructor(deps: TopicDeps, channel: Channel, features: () => readonly TopicFeature[]) {
    this.#deps = deps
    this.#channel = channel
    this.#features = features
    const { recorder } = channel
    this.#interrupted = recorder.local(SETTING_UP, SettingUp)
    if (!this.#interrupted) return
    // Without a directory no prompt can run, until the relay sends the `create` command again.
    amendCard(recorder, { dir: undefined, worktree: undefined })
    recorder.setLocal(SETTING_UP, undefined)
  }

  card(): SetUpCard {
    const { card } = this.#channel.recorder.head
    if (card?.dir !== undefined) return { ...card, dir: card.dir }
    throw new Problem(
      'conflict',
      'This topic is not set up on its runner. Connect the device that made it, or make a new one.',
    )
  }

  async create(draft: TopicDraft, partOf?: RunPart): Promise<void> {
    const { recorder, id } = this.#channel
    const { agents, directories, membership } = this.#deps
    const { kind, title, agent, packages, image } = draft
    if (kind !== kindOf(id)) throw new Problem('invalid', "A topic's id must start with its kind.")
    // A hidden topic's id is known in advance, so two devices may both create it.
    if (kind && recorder.head.card) return
    if (recorder.head.card?.dir !== undefined) {
      throw new Problem('conflict', 'This topic already exists.')
    }
    const createdAt = membership.platform.clock.now()
    const card: TopicCard = {
      title,
      agent,
      packages,
      image,
      createdAt,
      status: 'initial',
      approvals: [],
      partOf,
    }
    if (kind) {
      recorder.setHead({ card: { ...card, kind } })
      return this.#runCreatedHooks(draft)
    }
    try {
      const dir = await directories.choose({ id, title }, draft.dir)
      const agentName = await agents.resolve(agent)
      const created = (await directories.prepare(dir)) || this.#interrupted?.created === true
      recorder.setLocal(SETTING_UP, { created })
      recorder.setHead({ card: { ...card, agent: agentName, dir } })
      await this.#runDirectoryHooks(dir, created)
      await this.#runCreatedHooks(draft)
    } catch (error) {
      recorder.setHead({ card })
      postNotice(recorder, 'error', `This topic could not be set up. ${messageOf(error)}`)
      throw error
    } finally {
      recorder.setLocal(SETTING_UP, undefined)
    }
  }

  async moveTo(wanted: string): Promise<void> {
    const { recorder, id } = this.#channel
    const { directories } = this.#deps
    const dir = await directories.choose({ id, title: recorder.head.card?.title ?? '' }, wanted)
    const created = await directories.prepare(dir)
    amendCard(recorder, { dir })
    await this.#runDirectoryHooks(dir, created)
  }

  async #runCreatedHooks(draft: TopicDraft): Promise<void> {
    for (const feature of this.#features()) await feature.created?.(draft)
  }

  async #runDirectoryHooks(dir: string, created: boolean): Promise<void> {
    for (const feature of this.#features()) await feature.directoryChosen?.(dir, created)
  }
}
