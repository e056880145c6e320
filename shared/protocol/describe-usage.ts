import type { Usage } from './session.ts'
import { percentUsed } from './usage.ts'

const tokens = (count: number): string =>
  new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 }).format(count)

/** A label and a value for each thing that the agent has reported. */
export function describeUsage(usage: Usage = {}): [label: string, value: string][] {
  const { used, capacity, inputTokens, outputTokens = 0, cost } = usage
  const facts: [string, string][] = []
  if (used !== undefined) {
    const share = capacity ? ` of ${tokens(capacity)} (${percentUsed(usage)}%)` : ''
    facts.push(['Context', `${tokens(used)}${share}`])
  }
  if (inputTokens !== undefined) {
    facts.push(['Tokens', `${tokens(inputTokens)} in, ${tokens(outputTokens)} out`])
  }
  if (cost && cost.amount > 0) {
    const amount = cost.amount < 0.01 ? 'under 0.01' : cost.amount.toFixed(2)
    facts.push(['Cost', `${amount} ${cost.currency}`])
  }
  return facts
}
