import * as z from 'zod/mini'
import { Critique, type Critiques } from '../../../shared/features/analysis/schema.ts'
import { CodeRef } from '../../../shared/protocol/image.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import { fromImageText } from '../../image/line-ends.ts'
import { measureEvaluation, type TopicCode } from '../results/index.ts'
import { refuseAbsent, type Subject } from './subject.ts'

const TIMEOUT_MS = 120_000
const SEVERITIES = ['information', 'warning', 'error']

const Found = z.object({ checked: Count, absent: z.array(CodeRef), critiques: z.array(Critique) })

/** What Pharo's rules find in the image's version of the code, the gravest first. */
export async function findCritiques(
  code: TopicCode,
  subject: Subject & { readonly packages?: readonly string[] },
  signal?: AbortSignal,
): Promise<Critiques> {
  const { packages = [] } = subject
  const request = { op: 'critiques', ...subject, packages, timeoutMs: TIMEOUT_MS }
  const { checked, absent, critiques, mismatch } = await measureEvaluation(
    code,
    () => code.image.ask('PharoRelayCritic', request, Found, signal),
    signal,
  )
  refuseAbsent(subject, absent)
  const readable = critiques.map((each) => ({
    ...each,
    title: fromImageText(each.title),
    rationale: fromImageText(each.rationale),
  }))
  return { checked, critiques: readable.sort(byGravity), mismatch }
}

function byGravity(one: Critique, other: Critique): number {
  return (
    SEVERITIES.indexOf(other.severity) - SEVERITIES.indexOf(one.severity) ||
    one.name.localeCompare(other.name) ||
    (one.line ?? 0) - (other.line ?? 0) ||
    one.title.localeCompare(other.title)
  )
}
