import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import type { TestTarget } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { innerLevel } from '../../state/router.ts'
import { IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { type Place, titleOf, useBrowser } from './browser-state.ts'
import { PlaceMenu } from './place-menu.tsx'
import { useTests } from './test-results.tsx'

/** SUnit runs the methods that begin so and take no argument. */
const TEST_SELECTOR = /^test[^:]*$/

export function PlaceBar({ place, from }: { place: Place; from: Place }): VNode {
  const { back } = useBrowser()
  const title = titleOf(place)
  const above = 'ref' in place ? formatRef({ ...place.ref, selector: undefined }) : titleOf(from)
  const target = testTargetOf(place)
  useLayoutEffect(() => {
    innerLevel.leave = back
    return () => (innerLevel.leave = undefined)
  })
  return (
    <div class="place-bar">
      <IconButton data-harmless icon="back" label={`Back to ${titleOf(from)}`} onClick={back} />
      <div class="place-title">
        <p class="hint truncate">{above}</p>
        <h2 class="truncate">{title}</h2>
      </div>
      {target && <RunTests name={title} target={target} />}
      <PlaceMenu place={place} />
    </div>
  )
}

function testTargetOf(place: Place): TestTarget | undefined {
  if (place.kind === 'package') return { package: place.name }
  if (place.kind === 'class') return { className: place.name }
  if (place.kind !== 'method') return undefined
  const { className, classSide, selector = '' } = place.ref
  return !classSide && TEST_SELECTOR.test(selector) ? { className, selector } : undefined
}

function RunTests({ name, target }: { name: string; target: TestTarget }): VNode | null {
  const tests = useTests()
  const { imageBlocker } = useImage()
  const owner =
    'package' in target
      ? ({ kind: 'package', name: target.package } as const)
      : ({ kind: 'class', name: target.className } as const)
  const topic = useOpenTopic().topic.id
  const { value, error } = useQuery('hasTests', { topic, ...owner }, useRevision('image'))
  // An image without our package cannot say where its tests are, but it can still run them.
  const mayHaveTests = !imageBlocker && (value === null || error !== undefined)
  if (!value && !mayHaveTests) return null
  return (
    <ControlButton
      variant="quiet"
      icon="play"
      blocker={imageBlocker}
      busy={tests.task.state.value.busy}
      onClick={() => tests.run(name, [target])}
    >
      {'selector' in target ? 'Run test' : 'Run tests'}
    </ControlButton>
  )
}
