// ACP calls a question from an agent, or from one of its MCP servers, an elicitation.
import {
  CreateElicitationRequest,
  ElicitationPropertySchema,
  type EnumOption,
  MultiSelectItems,
} from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import { isTooLarge, QUESTION_BYTES } from '../../shared/features/questions/check.ts'
import type { Choice, Field, Question } from '../../shared/features/questions/schema.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { excerpt } from '../../shared/support/text.ts'
import type { AgentEvents, QuestionReply } from './types.ts'

const EXCERPT_CHARS = 200

const ClaudeOption = z.object({
  '_claude/askUserQuestionOption': z.object({ preview: z.string() }),
})

/** The open questions of one agent process. */
export class Elicitations {
  readonly #events: AgentEvents
  /** How to withdraw each, and the id that the agent gave it, if it is a link. */
  readonly #open = new Map<AbortController, unknown>()

  constructor(events: AgentEvents) {
    this.#events = events
  }

  /** `abandoned` aborts when the agent takes its request back. */
  async ask(request: CreateElicitationRequest, abandoned: AbortSignal): Promise<QuestionReply> {
    let question: Question
    try {
      question = toQuestion(request)
    } catch (error) {
      const text = `The agent's question "${excerpt(request.message, EXCERPT_CHARS)}" was declined: ${messageOf(error)}. Ask the agent to put it in a message.`
      this.#events.notice('warning', text)
      return { action: 'decline' }
    }
    const withdrawal = new AbortController()
    this.#open.set(withdrawal, CreateElicitationRequest.isUrl(request) && request.elicitationId)
    try {
      const signal = AbortSignal.any([abandoned, withdrawal.signal])
      return (await this.#events.question?.(question, signal)) ?? { action: 'decline' }
    } finally {
      this.#open.delete(withdrawal)
    }
  }

  /** The agent no longer waits for anyone to open this link. */
  complete(id: string): void {
    for (const [withdrawal, linkId] of this.#open) if (linkId === id) withdrawal.abort()
  }
}

/** Throws the reason why a question cannot be shown. */
function toQuestion(request: CreateElicitationRequest): Question {
  const question = convert(request)
  if (isTooLarge(question)) throw new Error(`it is larger than ${QUESTION_BYTES / 1024} kB`)
  return question
}

function convert(request: CreateElicitationRequest): Question {
  const { message, mode } = request
  if (CreateElicitationRequest.isUrl(request)) {
    // Parsing spells out a host that imitates another with foreign letters.
    const { href, protocol } = new URL(request.url)
    if (!/^https?:$/.test(protocol)) throw new Error('its link is not to a web page')
    return { mode: 'url', message, url: href }
  }
  if (!CreateElicitationRequest.isForm(request)) throw new Error(`its mode "${mode}" is unknown`)
  const { title, description, properties = {}, required } = request.requestedSchema
  const fields = Object.entries(properties).flatMap(([name, property]) => {
    const isRequired = required?.includes(name) ?? false
    const field = toField(name, property, isRequired)
    if (!field && isRequired) throw new Error(`its field "${name}" is of an unknown type`)
    return field ?? []
  })
  const texts = new Set([message, title, description].filter(Boolean))
  return { mode: 'form', message: [...texts].join('\n'), fields }
}

function toField(
  name: string,
  property: ElicitationPropertySchema,
  required: boolean,
): Field | undefined {
  const common = <Default>(known: {
    title?: string | null
    description?: string | null
    default?: Default | null
  }): Pick<Field, 'name' | 'label' | 'description' | 'required'> & { default?: Default } => ({
    name,
    label: known.title || name,
    description: known.description ?? undefined,
    required,
    default: known.default ?? undefined,
  })
  if (ElicitationPropertySchema.isString(property)) {
    const { oneOf, pattern, format, minLength, maxLength } = property
    const choices = oneOf?.map(titledChoice) ?? property.enum?.map(plainChoice)
    if (choices) return { type: 'oneOf', ...common(property), choices }
    const rules = { pattern: pattern ?? undefined, format: format ?? undefined }
    return { type: 'text', ...common(property), ...bounds(minLength, maxLength), ...rules }
  }
  if (
    ElicitationPropertySchema.isNumber(property) ||
    ElicitationPropertySchema.isInteger(property)
  ) {
    const { type, minimum, maximum } = property
    return { type, ...common(property), ...bounds(minimum, maximum) }
  }
  if (ElicitationPropertySchema.isBoolean(property)) return { type: 'boolean', ...common(property) }
  if (!ElicitationPropertySchema.isArray(property)) return undefined
  const { items, minItems, maxItems } = property
  const choices = choicesOf(items)
  return choices && { type: 'anyOf', ...common(property), ...bounds(minItems, maxItems), choices }
}

function bounds(min?: number | null, max?: number | null): { min?: number; max?: number } {
  return { min: min ?? undefined, max: max ?? undefined }
}

function choicesOf(items: MultiSelectItems): Choice[] | undefined {
  if (MultiSelectItems.isString(items)) return items.enum.map(plainChoice)
  return MultiSelectItems.isTitled(items) ? items.anyOf.map(titledChoice) : undefined
}

function plainChoice(value: string): Choice {
  return { value, label: value }
}

function titledChoice({ const: value, title, description, _meta }: EnumOption): Choice {
  const preview = ClaudeOption.safeParse(_meta).data?.['_claude/askUserQuestionOption'].preview
  return { value, label: title || value, description: description ?? undefined, preview }
}
