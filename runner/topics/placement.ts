import type { TopicDraft } from '../../shared/protocol/commands.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import type { Channel } from '../channel/channel.ts'
import { amendCard } from './card.ts'
import type { TopicDeps } from './deps.ts'
import type { SetUpCard, TopicFeature } from './feature.ts'
import { postNotice } from './notices.ts'

/** Gives a topic its first card, and its directory. */
export class Placement {
  readonly #deps: TopicDeps
  readonly #channel: Channel
  readonly #features: () => readonly TopicFeature[]

  constructor(deps: TopicDeps, channel: Channel, features: () => readonly TopicFeature[]) {
    this.#deps = deps
    this.#channel = channel
    this.#features = features
  }

  card(): SetUpCard {
    const { card } = this.#channel.recorder.head
    if (card?.dir !== undefined) return { ...card, dir: card.dir }
    throw new Problem('conflict', 'This topic is not set up on its runner. Make a new one.')
  }

  async found(draft: TopicDraft): Promise<void> {
    const { recorder, id } = this.#channel
    const { agents, directories, membership } = this.#deps
    if (recorder.head.card) throw new Problem('conflict', 'This topic already exists.')
    const { title, agent, packages } = draft
    const createdAt = membership.platform.clock.now()
    const card: TopicCard = { title, agent, packages, createdAt, status: 'initial', approvals: [] }
    try {
      const dir = await directories.choose({ id, title }, draft.dir)
      const properName = await agents.resolve(agent)
      const created = await directories.prepare(dir)
      recorder.setHead({ card: { ...card, agent: properName, dir } })
      await this.#announce(dir, created)
      for (const feature of this.#features()) await feature.founded?.(draft)
    } catch (error) {
      recorder.setHead({ card })
      postNotice(recorder, 'error', `This topic could not be set up. ${messageOf(error)}`)
      throw error
    }
  }

  async moveTo(wanted: string): Promise<void> {
    const { recorder, id } = this.#channel
    const { directories } = this.#deps
    const dir = await directories.choose({ id, title: recorder.head.card?.title ?? '' }, wanted)
    const created = await directories.prepare(dir)
    amendCard(recorder, { dir })
    await this.#announce(dir, created)
  }

  async #announce(dir: string, created: boolean): Promise<void> {
    for (const feature of this.#features()) await feature.directoryChosen?.(dir, created)
  }
}
