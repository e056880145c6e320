import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import * as z from 'zod/mini'
import type { Model } from '../core/model.ts'

/** A model as its provider lists it. The last list is stored in this form. */
export const ListedModel = z.object({
  /** The provider's own id for it. */
  model: z.string(),
  name: z.optional(z.string()),
  capacity: z.optional(z.number()),
  maxOutput: z.optional(z.number()),
  efforts: z.array(z.string()),
  /** Whether the model decides how long to think, or must be given a number of tokens. */
  thinking: z.optional(z.enum(['adaptive', 'budget'])),
  /** Absent where the provider does not say, and pictures are then tried. */
  isTextOnly: z.optional(z.boolean()),
})
export type ListedModel = z.infer<typeof ListedModel>

/** For fields that servers omit or fill in differently. */
export const lenient = <T>(schema: z.ZodMiniType<T>): z.ZodMiniType<T | undefined> =>
  z.catch(z.optional(schema), undefined)

export const TokenCount = lenient(z.number().check(z.positive()))

/** Parses a model's list of input types. True if it does not include images. */
export const LacksImages = lenient(
  z.pipe(
    z.array(z.string()),
    z.transform((kinds) => !kinds.includes('image')),
  ),
)

/** What a server knows of one model beyond its list. */
export type ModelDetails = Pick<Model, 'capacity' | 'capacityRemedy' | 'isTextOnly'>

export interface Connection {
  readonly url: string
  readonly fetch: typeof fetch
}

/** One API: how it lists its models, and how it is asked for a reply. */
export interface Provider {
  /** The provider's name, capitalised to start a sentence. */
  readonly label: string
  /** What to do when it refuses the credentials. */
  readonly loginRemedy: string
  readonly headers?: Readonly<Record<string, string>>
  readonly listPath: string
  readOffers(list: unknown): ListedModel[]
  /** Asked before each turn, since a server's settings may change. */
  details?(connection: Connection, offer: ListedModel): Promise<ModelDetails | undefined>
  /** Imports the library, so that only the one in use is ever loaded. */
  load(connection: Connection, model: string): Promise<LanguageModelV3>
  /** Adds what only this API takes. */
  adapt(
    call: LanguageModelV3CallOptions,
    offer: ListedModel,
    effort?: string,
  ): LanguageModelV3CallOptions
}
