import './analysis.css'
import type { VNode } from 'preact'
import { testChanges } from '../../../shared/features/analysis/client.ts'
import {
  describeGap,
  describeScope,
  isCovered,
  placeOf,
  summarizeCoverage,
  summarizeCritiques,
} from '../../../shared/features/analysis/describe.ts'
import type {
  ChangeTestRun,
  Critique,
  Critiques,
} from '../../../shared/features/analysis/schema.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import type { Mismatch } from '../../../shared/protocol/mismatch.ts'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { useClient } from '../../state/session.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { WithCommands } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { LazyTestOutcome } from '../browse/index.ts'

const SHOWN_AT_FIRST = 5

class Checks {
  readonly critiques = new AsyncAction<Critiques>()
  readonly tests = new AsyncAction<ChangeTestRun>()
  stopping = new AbortController()
}

/** Kept outside the cards, so that a run outlives scrolling and a visit to another tab. */
const useChecks = perTopic(() => {
  const byItem = new Map<number, Checks>()
  return (item: number): Checks => {
    const checks = byItem.get(item) ?? new Checks()
    byItem.set(item, checks)
    return checks
  }
})

/** Asks for the critiques, the tests and the coverage of what the turn `item` changed. */
export function ChangeChecks({ item }: { item: number }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const { imageBlocker, runnerBlocker } = useImage()
  const checks = useChecks()(item)
  const { critiques, tests } = checks
  const [found, run] = [critiques.state.value, tests.state.value]

  const criticize = (): Promise<void> =>
    critiques.run(() => client.query(topic.runner, 'critiques', { topic: topic.id, item }))

  function test(thenAll: boolean): Promise<void> {
    checks.stopping = new AbortController()
    return tests.run(() => testChanges(topic, { item, thenAll, signal: checks.stopping.signal }))
  }

  return (
    <>
      <div class="change-checks">
        <ControlButton variant="quiet" blocker={imageBlocker} busy={found.busy} onClick={criticize}>
          Critiques
        </ControlButton>
        {run.busy ? (
          <Button
            variant="quiet"
            icon={runnerBlocker ? 'stop' : 'spinner'}
            onClick={() => checks.stopping.abort()}
          >
            Stop the tests
          </Button>
        ) : (
          <ControlButton
            variant="quiet"
            icon="play"
            blocker={imageBlocker}
            onClick={() => test(false)}
          >
            Test the changes
          </ControlButton>
        )}
      </div>
      <Alert tone="danger" text={found.error} />
      {found.value && <CritiqueList found={found.value} />}
      <Alert tone="danger" text={run.error} />
      {run.value && (
        <section class="change-check" aria-label="Tests of the changes">
          <LazyTestOutcome report={run.value} />
          <p class="hint">{describeScope(run.value)}</p>
          <Stale mismatch={run.value.mismatch} />
          <Coverage run={run.value} />
          {run.value.scope === 'touching' && run.value.failures.length === 0 && (
            <ControlButton blocker={imageBlocker} onClick={() => test(true)}>
              Run all tests
            </ControlButton>
          )}
        </section>
      )}
    </>
  )
}

function Alert({ tone, text }: { tone: string; text: string | undefined }): VNode | null {
  if (!text) return null
  return (
    <p class="change-alert plain-text" data-tone={tone} role="alert">
      <WithCommands text={text} />
    </p>
  )
}

function Stale({ mismatch }: { mismatch: Mismatch | undefined }): VNode {
  return <Alert tone="warning" text={mismatch && describeMismatch(mismatch)} />
}

function CritiqueList({ found }: { found: Critiques }): VNode {
  return (
    <section class="change-check" aria-label="Critiques">
      <p role="status">
        <b>{summarizeCritiques(found)}</b>
      </p>
      <Stale mismatch={found.mismatch} />
      <ShowMore items={found.critiques} atFirst={SHOWN_AT_FIRST}>
        {(critique, index) => <CritiqueRow key={index} critique={critique} />}
      </ShowMore>
    </section>
  )
}

function CritiqueRow({ critique }: { critique: Critique }): VNode {
  const { name, title, severity, rationale } = critique
  const add = useAddToMessage()
  return (
    <div class="change-finding">
      <details>
        <summary>
          <span data-tone={severity === 'error' ? 'danger' : undefined}>{title}</span>
          <code>{placeOf(critique)}</code>
        </summary>
        <p class="hint plain-text">{rationale}</p>
      </details>
      <IconButton icon="at" label={`Add @${name}`} onClick={() => add(`@${name} (${title})`)} />
    </div>
  )
}

function Coverage({ run: { coverage } }: { run: ChangeTestRun }): VNode {
  const add = useAddToMessage()
  return (
    <>
      <p>
        <b>{summarizeCoverage(coverage)}</b>
      </p>
      <ShowMore items={coverage.filter((each) => !isCovered(each))} atFirst={SHOWN_AT_FIRST}>
        {(method) => (
          <div class="change-finding" key={method.name}>
            <p>
              <code>{method.name}</code>
              <span class="hint">{describeGap(method)}</span>
            </p>
            <IconButton
              icon="at"
              label={`Add @${method.name}`}
              onClick={() => add(`@${method.name} (in the tests, ${describeGap(method)})`)}
            />
          </div>
        )}
      </ShowMore>
    </>
  )
}
