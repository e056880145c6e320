// The part of a goal's check that runs SUnit tests: in a clean copy, or else in the topic's image.

import { describeError } from '../../../shared/protocol/describe-error.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import { describeFailure, type TestRun } from '../../../shared/protocol/image.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { postNotice } from '../../topics/notices.ts'
import {
  type CleanCopies,
  type CleanCopy,
  inTurn,
  refuseNotLoaded,
  runTopicTests,
  topicCodeOf,
} from '../results/index.ts'
import type { TopicSync } from '../sync/index.ts'
import { type Deadline, withDeadline } from './deadline.ts'

/** What a check needs of its topic and its runner. */
export interface CheckParts extends TopicSync {
  readonly copies: CleanCopies
}

export type CheckVerdict =
  | { readonly outcome: 'passed' }
  /** The agent can fix `failed`. `unchecked` needs a person. */
  | { readonly outcome: 'failed' | 'unchecked'; readonly why: string }

export const PASSED: CheckVerdict = { outcome: 'passed' }

const STALE_REMEDY =
  'Tests count only where image and files agree. Put what is needed in the files.'
const CLEAN_REMINDER =
  'This was in a clean copy of the saved image, with only the files loaded. What only the running image has, such as a library that was never saved, does not count.'

/** The deadline leaves out the wait for a copy to start, or for another topic's turn to end. */
export async function checkTests(
  parts: CheckParts,
  { patterns, clean }: { patterns: readonly string[]; clean: boolean | undefined },
  deadline: Deadline,
): Promise<CheckVerdict> {
  const { topic } = parts
  const own = topic.card().packages
  const packages = own.length > 0 ? [...own, ...patterns] : []
  const targets = patterns.map((pattern) => ({ package: pattern }))
  const judge = (run: (signal: AbortSignal) => Promise<TestRun>): Promise<CheckVerdict> =>
    withDeadline(deadline, (signal) =>
      unlessAborted(run(signal).then(verdictOn, verdictOnError), signal),
    )

  const copy = await copyFor(parts, clean, deadline.outer)
  if (copy) {
    const place = `a clean copy of ${copy.base}, with only the topic's files loaded`
    postNotice(topic.recorder, 'info', `The tests run in ${place}.`)
    const verdict = await judge((signal) => copy.runTests(packages, targets, signal)).finally(
      copy.close,
    )
    if (verdict.outcome !== 'failed') return verdict
    return { outcome: 'failed', why: `${CLEAN_REMINDER}\n${verdict.why}` }
  }

  const code = { ...(await topicCodeOf(parts)), packages }
  const sync = await parts.folder()
  postNotice(topic.recorder, 'info', "The tests run in the topic's image.")
  async function importAndTest(signal: AbortSignal): Promise<TestRun> {
    const { paused } = await sync.status(packages)
    if (paused) throw new Problem('conflict', `Sync is paused. ${paused}`)
    signal.throwIfAborted()
    refuseNotLoaded(await sync.apply('import', packages))
    return runTopicTests(code, targets, signal)
  }
  return inTurn(code, () => judge(importAndTest), deadline.outer)
}

/** Unless the goal insists on a copy, one that cannot be had leaves the topic's image to use. */
async function copyFor(
  parts: CheckParts,
  clean: boolean | undefined,
  signal: AbortSignal,
): Promise<CleanCopy | undefined> {
  if (!(clean ?? (await parts.copies.hasVm(parts)))) return undefined
  return parts.copies.open(parts, signal).catch((error) => {
    if (clean || signal.aborted) throw error
    postNotice(
      parts.topic.recorder,
      'warning',
      `No clean copy could be started. ${messageOf(error)}`,
    )
    return undefined
  })
}

/** The agent can fix code that does not load, but not a lost image or a conflict. */
function verdictOnError(error: unknown): CheckVerdict {
  const needsPerson = isProblem(error, 'offline') || isProblem(error, 'conflict')
  return { outcome: needsPerson ? 'unchecked' : 'failed', why: messageOf(error) }
}

function verdictOn({ summary, failures, untested, mismatch }: TestRun): CheckVerdict {
  if (mismatch?.unknown !== undefined) {
    return { outcome: 'unchecked', why: describeMismatch(mismatch) }
  }
  const [first] = failures
  const faults = [
    ...(mismatch ? [describeMismatch(mismatch), STALE_REMEDY] : []),
    ...untested.map((pattern) => `The image has no tests in ${pattern}.`),
    ...(failures.length > 0 ? [summary, ...failures.map(describeFailure)] : []),
    // A long objection is cut, and a stack must not push out the names of other failures.
    ...(first?.stack?.length ? [describeError(`${first.test} failed here:`, first)] : []),
  ]
  return faults.length === 0 ? PASSED : { outcome: 'failed', why: faults.join('\n') }
}
