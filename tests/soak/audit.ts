import type { Item } from '../../shared/transcript/items.ts'
import type { Ledger, Rows } from './ledger.ts'
import type { Fact } from './rig.ts'

export interface Evidence {
  readonly ledger: Ledger
  /** What the agents wrote down. */
  readonly facts: readonly Fact[]
  /** Each topic's transcript and rows, as a device that joined at the end reads them. */
  readonly transcripts: ReadonlyMap<string, readonly Item[]>
  readonly rows: Rows
  readonly turnsEnded: readonly string[]
}

type Findings = Record<'lost' | 'doubled' | 'ranTwice' | 'hanging' | 'untrue', string[]>

/** Sets the relay's story against the devices' and the agents'. */
export function audit(evidence: Evidence) {
  const findings: Findings = { lost: [], doubled: [], ranTwice: [], hanging: [], untrue: [] }
  auditRows(evidence, findings)
  auditPrompts(evidence, findings)
  auditApprovals(evidence, findings)
  return findings
}

function auditRows({ ledger, rows, turnsEnded }: Evidence, { lost, doubled }: Findings) {
  for (const [place, bodies] of ledger.rows.seen) {
    if ([...bodies].some((body) => !rows.seen.get(place)?.has(body))) lost.push(place)
  }
  for (const [turn, { length }] of groupBy(turnsEnded, String)) {
    if (length > 1) doubled.push(`end of ${turn}`)
  }
}

function auditPrompts({ ledger, facts, transcripts }: Evidence, findings: Findings) {
  const runs = groupBy(facts, (fact) => fact.fact === 'ran' && fact.tag)
  const replies = groupBy(facts, (fact) => fact.fact === 'finished' && fact.tag)
  const turns = new Map([...transcripts].map(([topic, items]) => [topic, byTurn(items)]))
  for (const [id, { tag, topic, withdrawal }] of ledger.prompts) {
    const items = turns.get(topic)?.get(id) ?? []
    const ofKind = (kind: Item['kind']) => items.filter((item) => item.kind === kind)
    const ran = runs.get(tag)?.length ?? 0
    const [end] = ofKind('turnEnd')
    if (ran > 1) findings.ranTwice.push(tag)
    if (ofKind('human').length > 1) findings.doubled.push(`turn of ${tag}`)
    if (items.length === 0 && (ran > 0 || !withdrawal)) findings.lost.push(`prompt ${tag}`)
    if (items.length > 0 && !end) findings.hanging.push(`turn of ${tag}`)
    if (items.length > 0 && withdrawal === 'granted') findings.untrue.push(`withdrawal of ${tag}`)
    const shown = ofKind('agent')
      .map(({ text }) => text)
      .join('')
    const lines = shown.split('\n').slice(0, -1)
    const tools = ofKind('tool').filter(({ title }) => title === tag).length
    if (new Set(lines).size < lines.length || tools > 1) findings.doubled.push(`reply to ${tag}`)
    else if (end?.reason === 'done' && (shown !== replies.get(tag)?.[0].said || tools === 0)) {
      findings.lost.push(`reply to ${tag}`)
    }
  }
}

function auditApprovals({ ledger, facts, transcripts }: Evidence, findings: Findings) {
  const items = [...transcripts.values()].flat()
  const approvals = groupBy(items, (item) => item.kind === 'approval' && item.approval.title)
  const verdictOn = (title: string) => approvals.get(title)?.[0].verdict
  for (const [title, [{ verdict }, ...repeats]] of approvals) {
    if (!verdict) findings.hanging.push(`approval ${title}`)
    if (repeats.length > 0) findings.doubled.push(`approval ${title}`)
  }
  for (const { title, option, by } of ledger.answers) {
    const verdict = verdictOn(title)
    if (verdict?.option?.id !== option || verdict.by?.id !== by) {
      findings.lost.push(`answer to ${title}`)
    }
  }
  for (const fact of facts) {
    if (fact.fact === 'answered' && verdictOn(fact.title)?.option?.id !== fact.option) {
      findings.untrue.push(`verdict on ${fact.title}`)
    }
  }
}

function byTurn(items: readonly Item[]) {
  let turn: string | false = false
  return groupBy(items, (item) => {
    if (item.kind === 'human') turn = item.turn
    return item.kind === 'turnEnd' ? item.turn : turn
  })
}

export function groupBy<T>(values: readonly T[], keyOf: (value: T) => string | false) {
  const groups = new Map<string, T[]>()
  for (const value of values) {
    const key = keyOf(value)
    if (key) groups.get(key)?.push(value) ?? groups.set(key, [value])
  }
  return groups
}
