import * as z from 'zod/mini'

const Choice = z.object({ id: z.string(), name: z.string(), description: z.optional(z.string()) })

export const Picker = z.object({ current: z.optional(z.string()), choices: z.array(Choice) })
export type Picker = z.infer<typeof Picker>

export const SlashCommand = z.object({
  /** Without its slash. */
  name: z.string(),
  description: z.string(),
  hint: z.optional(z.string()),
})
export type SlashCommand = z.infer<typeof SlashCommand>

/** What a topic's agent offers. Known once it has started, and kept when it stops. */
export const Offer = z.object({
  model: z.optional(Picker),
  mode: z.optional(Picker),
  effort: z.optional(Picker),
  commands: z.optional(z.array(SlashCommand)),
  /** Set where it can show its model's input. */
  inspectable: z.optional(z.boolean()),
})
export type Offer = z.infer<typeof Offer>

export const PickerName = z.enum(['model', 'mode', 'effort'])
export type PickerName = z.infer<typeof PickerName>

/** As far as the agent reports it. */
export const Usage = z.object({
  /** Tokens in the context, and how many it can hold. */
  used: z.optional(z.number()),
  capacity: z.optional(z.number()),
  inputTokens: z.optional(z.number()),
  outputTokens: z.optional(z.number()),
  cost: z.optional(z.object({ amount: z.number(), currency: z.string() })),
})
export type Usage = z.infer<typeof Usage>

export const SESSION_CONTROLS = {
  /** Starts the agent without a prompt, to learn what it offers. */
  connect: { params: z.object({}), result: Offer },
  /** `choice` is a choice's id or name. One that is not on offer fails, with no substitute. */
  pick: { params: z.object({ picker: PickerName, choice: z.string() }), result: Offer },
}
