import type { ListedModel } from './provider.ts'

// The models API lists only names, so the other details are looked up by model family.

const NOT_FOR_AGENTS = /audio|realtime|transcribe|tts|image|search|instruct|chat|^o1-(mini|preview)/
const TEXT_ONLY = /^o3-mini|-codex-spark/
const USUAL = ['low', 'medium', 'high']

/** The first match counts. A capacity is the input that every member of the family takes. */
const FAMILIES: readonly (readonly [RegExp, Pick<ListedModel, 'capacity' | 'efforts'>])[] = [
  [/^gpt-5-pro/, { capacity: 128_000, efforts: ['high'] }],
  [/^gpt-5\.\d+-pro/, { capacity: 272_000, efforts: ['medium', 'high', 'xhigh'] }],
  [/^gpt-5(\.\d+)?-codex/, { capacity: 272_000, efforts: USUAL }],
  [/^gpt-5(-|$)/, { capacity: 272_000, efforts: ['minimal', ...USUAL] }],
  [/^gpt-5\.1(-|$)/, { capacity: 272_000, efforts: ['none', ...USUAL] }],
  [/^gpt-5\./, { capacity: 272_000, efforts: ['none', ...USUAL, 'xhigh'] }],
  [/^gpt-([6-9]|[1-9]\d)/, { efforts: [...USUAL, 'xhigh', 'max'] }],
  [/^gpt-4\.1/, { capacity: 1_000_000, efforts: [] }],
  [/^gpt-4o/, { capacity: 128_000, efforts: [] }],
  [/^o\d/, { capacity: 200_000, efforts: USUAL }],
]

/** Undefined for a model that cannot call tools through the Responses API. */
export function describeOpenAiModel(model: string): ListedModel | undefined {
  const base = /^ft:([^:]+)/.exec(model)?.[1] ?? model
  if (NOT_FOR_AGENTS.test(base)) return undefined
  const family = FAMILIES.find(([pattern]) => pattern.test(base))
  return family && { model, ...family[1], isTextOnly: TEXT_ONLY.test(base) }
}
