import './inspector.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import {
  type ObjectPage,
  type ObjectRef,
  type ObjectSlot,
  SLOTS_PER_PAGE,
} from '../../../shared/features/inspector/objects.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Icon } from '../../ui/icon.tsx'
import { OpenInPharo, QueryStatus, withNewlines } from './parts.tsx'

interface Place {
  /** The path of slots from the inspected object to this one. */
  readonly trail: readonly ObjectSlot[]
  readonly offset: number
  /** The page that this one was opened from, to which going back returns. */
  readonly from?: Place
}

interface Props {
  handle: string
  /** The slots that lead from the kept object to the one to start at. */
  path?: readonly number[]
  name?: string
}

/** An object in the image as it is now, one page of slots at a time. */
export function ObjectWalker({ handle, path = [], name = 'self' }: Props): VNode {
  const { topic } = useOpenTopic()
  const place = useSignal<Place>({ trail: [], offset: 0 })
  const refreshes = useSignal(0)
  const heading = useRef<HTMLParagraphElement>(null)
  const { trail, offset, from } = place.value
  const object = { handle, path: [...path, ...trail.map(({ index }) => index)] }
  const answer = useQuery('objectSlots', { topic: topic.id, object, offset }, refreshes.value)
  const page = answer.value

  function go(next: Place): void {
    // The pressed button is about to be removed, and the focus would be lost with it.
    heading.current?.focus()
    place.value = next
  }
  const enter = (slot: ObjectSlot): void =>
    go({ trail: [...trail, slot], offset: 0, from: place.value })

  return (
    <>
      <div class="card object">
        <div class="object-bar">
          {from && <IconButton icon="back" data-harmless label="Back" onClick={() => go(from)} />}
          <p ref={heading} tabIndex={-1}>
            <span class="hint">{[name, ...trail.map((slot) => slot.name)].join(' › ')}</span>
            {page && (
              <span>
                <code>{page.text}</code>{' '}
                {!page.text.endsWith(page.className) && <span class="hint">{page.className}</span>}
              </span>
            )}
          </p>
          <IconButton icon="refresh" label="Refresh" onClick={() => refreshes.value++} />
        </div>
        {page && <Slots page={page} onEnter={enter} />}
        {page && (offset > 0 || page.size > SLOTS_PER_PAGE) && (
          <Pager
            offset={offset}
            size={page.size}
            onTurn={(to) => go({ trail, from, offset: to })}
          />
        )}
      </div>
      {page ? (
        <Actions key={object.path.join()} object={object} />
      ) : (
        <QueryStatus answer={answer} />
      )}
    </>
  )
}

function Slots({ page, onEnter }: { page: ObjectPage; onEnter(slot: ObjectSlot): void }): VNode {
  if (page.size === 0) return <p class="object-slot hint">It has no slots.</p>
  return (
    <ul class="plain-list" aria-label="Slots">
      {page.slots.map((slot) => (
        <li key={slot.index}>
          <button type="button" class="object-slot" onClick={() => onEnter(slot)}>
            <span class="truncate">{slot.name}</span>
            <code class="truncate">{slot.text}</code>
            {slot.size > 0 && <Icon name="chevron" size={14} />}
          </button>
        </li>
      ))}
    </ul>
  )
}

function Pager({
  offset,
  size,
  onTurn,
}: {
  offset: number
  size: number
  onTurn(offset: number): void
}): VNode {
  const end = Math.min(size, offset + SLOTS_PER_PAGE)
  return (
    <div class="object-pager">
      <Button
        variant="quiet"
        disabled={offset === 0}
        data-harmless
        onClick={() => onTurn(offset - SLOTS_PER_PAGE)}
      >
        Previous
      </Button>
      <span class="hint">
        {Math.min(offset + 1, end)}–{end} of {size}
      </span>
      <Button variant="quiet" disabled={end === size} data-harmless onClick={() => onTurn(end)}>
        Next
      </Button>
    </div>
  )
}

function Actions({ object }: { object: ObjectRef }): VNode {
  const { topic } = useOpenTopic()
  const { imageBlocker } = useImage()
  const printing = useMemo(() => new AsyncAction<string>(), [])
  const { busy, value, error } = printing.state.value
  const print = (): Promise<void> => printing.run(() => topic.control('printObject', { object }))
  return (
    <>
      <div class="inspector-actions">
        <ControlButton blocker={imageBlocker} busy={busy} onClick={print}>
          Print it
        </ControlButton>
        <OpenInPharo open={() => topic.control('inspectInPharo', { object })} />
      </div>
      <Failure error={error} />
      {value !== undefined && <CodeBlock source={withNewlines(value)} language="" />}
    </>
  )
}
