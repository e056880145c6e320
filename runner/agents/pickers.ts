import type {
  ClientConnection,
  SessionConfigOption,
  SetSessionConfigOptionRequest,
} from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import type { Offer, Picker, PickerName } from '../../shared/protocol/session.ts'

const CATEGORIES = { model: 'model', mode: 'mode', effort: 'thought_level' } as const

const described = { name: z.string(), description: z.nullish(z.string()) }
const OlderWays = {
  modes: z.object({
    currentModeId: z.string(),
    availableModes: z.array(z.object({ id: z.string(), ...described })),
  }),
  /** Not a stable part of ACP, but Gemini CLI has no other way to offer models. */
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), ...described })),
  }),
}

/** The part of an answer to session/new, resume, load or fork that offers choices. */
export interface Offered {
  readonly configOptions?: SessionConfigOption[] | null
  readonly modes?: unknown
  readonly models?: unknown
}

interface Way extends Picker {
  /** Absent where the picker has a method of its own. */
  readonly configId?: string
}

/** One view of the three ways in which agents offer choices: config options, modes and models. */
export class Pickers {
  readonly #changed: () => void
  #ways: Partial<Record<PickerName, Way>> = {}

  constructor(changed: () => void) {
    this.#changed = changed
  }

  get offer(): Pick<Offer, PickerName> {
    const entries = Object.entries(this.#ways)
    return Object.fromEntries(
      entries.map(([name, { current, choices }]) => [name, { current, choices }]),
    )
  }

  /** Config options win where an agent has both: Codex's older list mixes model and effort. */
  opened(offered: Offered): void {
    const modes = OlderWays.modes.safeParse(offered.modes).data
    const models = OlderWays.models.safeParse(offered.models).data
    this.#ways = {}
    if (modes) {
      const choices = modes.availableModes.map((each) => choiceOf(each.id, each))
      this.#ways.mode = { current: modes.currentModeId, choices }
    }
    if (models) {
      const choices = models.availableModels.map((each) => choiceOf(each.modelId, each))
      this.#ways.model = { current: models.currentModelId, choices }
    }
    this.configured(offered.configOptions ?? [])
  }

  /** Replaces all options, since one model may have an effort to pick, and the next none. */
  configured(options: readonly SessionConfigOption[]): void {
    for (const name of Object.keys(CATEGORIES) as PickerName[]) {
      const option = options.find(({ category }) => category === CATEGORIES[name])
      if (option?.type === 'select') {
        const choices = option.options
          .flatMap((each) => ('group' in each ? each.options : [each]))
          .map((each) => choiceOf(each.value, each))
        this.#ways[name] = { configId: option.id, current: option.currentValue, choices }
      } else if (this.#ways[name]?.configId !== undefined) delete this.#ways[name]
    }
    this.#changed()
  }

  moved(name: PickerName, current: string): void {
    const way = this.#ways[name]
    if (!way) return
    this.#ways[name] = { ...way, current }
    this.#changed()
  }

  async pick(
    agent: ClientConnection['agent'],
    sessionId: string,
    name: PickerName,
    id: string,
  ): Promise<void> {
    const way = this.#ways[name]
    if (!way || way.current === id) return
    if (way.configId !== undefined) {
      const params: SetSessionConfigOptionRequest = { sessionId, configId: way.configId, value: id }
      const answer = await agent.request('session/set_config_option', params)
      if (answer?.configOptions?.length) return this.configured(answer.configOptions)
    } else if (name === 'mode') await agent.request('session/set_mode', { sessionId, modeId: id })
    else await agent.request('session/set_model', { sessionId, modelId: id })
    this.moved(name, id)
  }
}

function choiceOf(
  id: string,
  { name, description }: { name: string; description?: string | null },
): Picker['choices'][number] {
  return description ? { id, name, description } : { id, name }
}
