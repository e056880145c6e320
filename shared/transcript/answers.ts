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

const AGREEMENT =
  'y|yes|yep|yeah|yup|ok|okay|sure|alright|all right|fine|of course|allow|allow it|allow once|approve|approved|go|go ahead|go for it|do it|please do|run it|proceed|sounds good|looks good|lgtm|👍'
const ALWAYS = 'always|always allow|allow always'
const REFUSAL = "n|no|nope|deny|denied|reject|don't|do not|don't do it|don't do that"
const COURTESY = 'please|thanks|thank you'

/** Matches words that hold one of `needed`, and nothing else but `allowed` phrases. */
function madeOf(needed: string, allowed: string): RegExp {
  const any = `(?:${needed}|${allowed})`
  return new RegExp(`^(?:${any} )*(?:${needed})(?: ${any})*$`)
}

const WORDS: Record<Choice, RegExp> = {
  allow: madeOf(AGREEMENT, COURTESY),
  always: madeOf(ALWAYS, `yes|${COURTESY}`),
  deny: madeOf(REFUSAL, COURTESY),
}
const LONGEST_ANSWER = 60

/** A question mark is not dropped with the other punctuation, so a question matches no choice. */
function choiceIn(text: string): Choice | undefined {
  if (text.length > LONGEST_ANSWER) return undefined
  const words = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/(?:\s-(?=\s)|[\s.,;:!…—–])+/g, ' ')
    .trim()
  return (['allow', 'always', 'deny'] as const).find((choice) => WORDS[choice].test(words))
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
  const choice = choiceIn(trimmed)
  if (choice) return { choice }
  const prompt = DENIAL_WITH_PROMPT.exec(trimmed)?.[1]
  // "No, go ahead" could mean either.
  return prompt && !choiceIn(prompt) ? { choice: 'deny', prompt } : undefined
}
