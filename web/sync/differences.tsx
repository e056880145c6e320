import type { VNode } from 'preact'
import type { Difference } from '../../shared/protocol/sync.ts'
import { Diff } from '../code/diff.tsx'
import { ShowMore } from '../ui/show-more.tsx'
import { type Side, useSync } from './sync-state.ts'

const GROUPS: { side: Difference['side']; title: string; hint: string }[] = [
  {
    side: 'conflict',
    title: 'Conflicts',
    hint: 'Changed on both sides: − is the files, + is the image. Choose, then import or export.',
  },
  {
    side: 'lost',
    title: 'Lost by the image',
    hint: 'The image restarted without this work. The files still have it.',
  },
  { side: 'image', title: 'Changed in the image', hint: 'Export writes these to the files.' },
  { side: 'files', title: 'Changed in the files', hint: 'Import loads these into the image.' },
]

const CHOICES: { side: Side; label: string }[] = [
  { side: 'files', label: 'Keep files (−)' },
  { side: 'image', label: 'Keep image (+)' },
]

export function Differences({ all }: { all: readonly Difference[] }): VNode {
  return (
    <>
      {GROUPS.map(({ side, title, hint }) => {
        const group = all.filter((each) => each.side === side)
        if (group.length === 0) return null
        return (
          <section key={side} class="differences" aria-label={title}>
            <div>
              <h2 data-tone={side === 'conflict' || side === 'lost' ? 'warning' : undefined}>
                {title} ({group.length})
              </h2>
              <p class="hint">{hint}</p>
            </div>
            <ShowMore items={group} atFirst={10}>
              {(each) => <DifferenceCard key={each.id} difference={each} />}
            </ShowMore>
          </section>
        )
      })}
    </>
  )
}

function DifferenceCard({ difference }: { difference: Difference }): VNode {
  const { name, diff, side, change } = difference
  return (
    <div class="card tool">
      {diff ? (
        <Diff definition path={name} hunks={diff} />
      ) : (
        <p class="tool-caption">
          {name}: {change}
        </p>
      )}
      {side === 'conflict' && <Decision conflict={difference} />}
    </div>
  )
}

function Decision({ conflict: { id, name } }: { conflict: Difference }): VNode {
  const { keep } = useSync()
  return (
    <div class="decision" role="radiogroup" aria-label={`Version of ${name} to keep`}>
      {CHOICES.map(({ side, label }) => (
        <label key={side}>
          <input
            type="radio"
            name={id}
            checked={keep.value[id] === side}
            onChange={() => (keep.value = { ...keep.value, [id]: side })}
          />
          {label}
        </label>
      ))}
    </div>
  )
}
