import type { Head } from '../../shared/protocol/head.ts'
import { describeUsage } from '../../shared/protocol/usage.ts'
import { oneLine } from './terminal/text.ts'

export type SessionView = Pick<Head, 'offer' | 'usage'>

export function sessionJson({ offer, usage }: SessionView): object {
  const { model, mode, effort } = offer ?? {}
  return { model: model?.current, mode: mode?.current, effort: effort?.current, usage }
}

export function sessionFacts({ offer, usage }: SessionView): [string, string][] {
  const facts: [string, string | undefined][] = [
    ['Model', offer?.model?.current],
    ['Mode', offer?.mode?.current],
    ['Effort', offer?.effort?.current],
    ...describeUsage(usage),
  ]
  return facts.map(([label, value = '']) => [label, oneLine(value)])
}
