import type { Approval, ApprovalOption } from '../protocol/entries.ts'

export type Choice = 'allow' | 'always' | 'deny'

/** In order of preference. No choice ever falls back to an option that grants more than it. */
const KINDS: Record<Choice, ApprovalOption['kind'][]> = {
  allow: ['allow_once'],
  always: ['allow_always', 'allow_once'],
  deny: ['reject_once', 'reject_always'],
}

/** Where an agent offers several options of a kind, its first is the plain one. */
export function optionFor(
  { options }: Pick<Approval, 'options'>,
  choice: Choice,
): ApprovalOption | undefined {
  return KINDS[choice].flatMap((kind) => options.filter((option) => option.kind === kind))[0]
}

const WORDS: Record<Choice, RegExp> = {
  allow: /^(y|yes|yep|yeah|yes,? please|ok|okay|sure|allow|allow once|approve|go ahead|do it)$/,
  always: /^(always|always allow|allow always|yes,? always)$/,
  deny: /^(n|no|nope|no,? thanks|deny|reject|don['’]t)$/,
}

/** Punctuation must follow the word: "no, use a Set" denies, "no idea why" does not. */
const DENIAL_WITH_PROMPT = /^(?:no|nope|deny|reject)(?:\s*[,.;:!—–]|\s+-\s)[\s,.;:!]*(\S.*)$/is

export interface TypedAnswer {
  readonly choice: Choice
  /** What to send as the next prompt. */
  readonly prompt?: string
}

/** Reads text typed while an approval is shown. Anything in doubt is a prompt: undefined. */
export function parseTypedAnswer(text: string): TypedAnswer | undefined {
  const trimmed = text.trim()
  const words = /^([a-z][a-z'’,\s]{0,20}?)[\s.,;:!?…]*$/i.exec(trimmed)?.[1]
  const phrase = words?.toLowerCase().replace(/\s+/g, ' ') ?? ''
  const choice = (['allow', 'always', 'deny'] as const).find((each) => WORDS[each].test(phrase))
  if (choice) return { choice }
  const prompt = DENIAL_WITH_PROMPT.exec(trimmed)?.[1]
  return prompt ? { choice: 'deny', prompt } : undefined
}
