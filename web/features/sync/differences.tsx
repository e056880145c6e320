import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import {
  type ChangeAuthor,
  type Difference,
  isForeign,
  nameOfAuthor,
  type SyncReport,
} from '../../../shared/features/sync/schema.ts'
import { Diff } from '../../code/diff.tsx'
import { Answered } from '../../image/answered.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { type KeptSide, useSync } from './sync-state.ts'

type Group = Difference['side'] | 'foreign'

const GROUPS: { group: Group; title: string; hint: string }[] = [
  {
    group: 'conflict',
    title: 'Conflicts',
    hint: 'Changed on both sides: − is the files, + is the image. Choose, then import or export.',
  },
  {
    group: 'lost',
    title: 'Lost by the image',
    hint: 'The image restarted without this work. The files still have it.',
  },
  { group: 'image', title: 'Changed in the image', hint: 'Export writes these to the files.' },
  { group: 'files', title: 'Changed in the files', hint: 'Import loads these into the image.' },
  {
    group: 'foreign',
    title: 'Loaded for another folder',
    hint: "− is the image, + is this topic's files. Import puts the files' version back.",
  },
]

const CHOICES: { side: KeptSide; label: string }[] = [
  { side: 'files', label: 'Keep files (−)' },
  { side: 'image', label: 'Keep image (+)' },
]

export function Differences({ report: { differences, dir } }: { report: SyncReport }): VNode {
  const groupOf = (each: Difference): Group =>
    each.side === 'files' && isForeign(each, dir) ? 'foreign' : each.side
  return (
    <>
      {GROUPS.map(({ group, title, hint }) => {
        const members = differences.filter((each) => groupOf(each) === group)
        if (members.length === 0) return null
        return (
          <section key={group} class="differences" aria-label={title}>
            <div>
              <h2 data-tone={group === 'conflict' || group === 'lost' ? 'warning' : undefined}>
                {title} ({members.length})
              </h2>
              <p class="hint">{hint}</p>
            </div>
            {group === 'conflict' && members.length > 1 && <DecideAll all={members} dir={dir} />}
            <ShowMore items={members} atFirst={10}>
              {(each) => <DifferenceCard key={each.id} difference={each} dir={dir} />}
            </ShowMore>
          </section>
        )
      })}
    </>
  )
}

/**
 * Changes made for another folder must be taken one by one, so keeping the image's side skips them.
 */
function DecideAll({ all, dir }: { all: readonly Difference[]; dir: string }): VNode {
  const { decide } = useSync()
  const own = all.filter((each) => !isForeign(each, dir))
  return (
    <div class="sync-choices">
      <Button onClick={() => decide(all, 'files')}>All from the files</Button>
      <Button disabled={own.length === 0} onClick={() => decide(own, 'image')}>
        All from the image
      </Button>
    </div>
  )
}

function DifferenceCard({ difference, dir }: { difference: Difference; dir: string }): VNode {
  const { id, side, author, movedFrom } = difference
  const foreign = isForeign(difference, dir)
  return (
    <div class="card tool">
      {difference.partial ? <PartialDiff of={difference} /> : <DefinitionDiff of={difference} />}
      {movedFrom && (
        <p class="sync-remark hint">
          Moved from {movedFrom} to {difference.package}.
        </p>
      )}
      {author && author.kind !== 'unknown' && (
        <div class="sync-remark">
          <p class="hint">The image's version is by {nameOfAuthor(author)}.</p>
          {foreign && <TakeButton id={id} author={author} />}
        </div>
      )}
      {side === 'conflict' && <Decision conflict={difference} foreign={foreign} />}
    </div>
  )
}

function DefinitionDiff({ of: { name, diff, change } }: { of: Difference }): VNode {
  if (diff) return <Diff definition path={name} hunks={diff} />
  return (
    <p class="tool-caption">
      {name}: {change}
    </p>
  )
}

/** Fetches a diff that a long report had no room for. */
function PartialDiff({ of }: { of: Difference }): VNode {
  const isWanted = useSignal(false)
  if (isWanted.value) return <FetchedDiff of={of} />
  return (
    <>
      <DefinitionDiff of={of} />
      <Button variant="quiet" onClick={() => (isWanted.value = true)}>
        Show the whole diff
      </Button>
    </>
  )
}

function FetchedDiff({ of }: { of: Difference }): VNode {
  const answer = useQuery('syncDiffs', { topic: useOpenTopic().topic.id, ids: [of.id] })
  return <Answered answer={answer}>{([whole = of]) => <DefinitionDiff of={whole} />}</Answered>
}

function TakeButton({ id, author }: { id: string; author: ChangeAuthor }): VNode {
  const { take, syncing } = useSync()
  return (
    <ControlButton
      blocker={useImage().imageBlocker}
      disabled={syncing.state.value.busy}
      title="Write the image's version to this topic's files"
      onClick={() => take(id, author)}
    >
      <span class="truncate">
        Take from {author.kind === 'topic' ? `"${author.title}"` : nameOfAuthor(author)}
      </span>
    </ControlButton>
  )
}

function Decision({ conflict, foreign }: { conflict: Difference; foreign: boolean }): VNode {
  const { keep, decide } = useSync()
  const { id, name } = conflict
  return (
    <div class="decision" role="radiogroup" aria-label={`Version of ${name} to keep`}>
      {CHOICES.filter(({ side }) => side === 'files' || !foreign).map(({ side, label }) => (
        <label key={side}>
          <input
            type="radio"
            name={id}
            checked={keep.value[id] === side}
            onChange={() => decide([conflict], side)}
          />
          {label}
        </label>
      ))}
    </div>
  )
}
