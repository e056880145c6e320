import type { VNode } from 'preact'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatMention } from '../../../shared/smalltalk/mentions.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { Button } from '../../ui/button.tsx'
import type { CodeLocation } from './browser-state.ts'
import { CodeList, type CodeListRow } from './code-list.tsx'

export function PackageList(): VNode {
  const { topic } = useOpenTopic()
  const answer = useQuery('packages', { topic: topic.id }, useRevision())
  const patterns = topic.head.value.card?.packages ?? []
  const rowsOf = (names: string[]): CodeListRow[] =>
    names
      .map((name) => ({
        name,
        note: matchesAny(patterns, name) ? 'this topic' : undefined,
        opens: { package: name },
      }))
      .sort((a, b) => Number(!a.note) - Number(!b.note))
  return (
    <Answered answer={answer}>
      {({ from, names }) => (
        <>
          {from === 'files' && <p class="browse-origin hint">From the topic's Tonel files</p>}
          <CodeList noun="packages" rows={rowsOf(names)} />
        </>
      )}
    </Answered>
  )
}

export function ClassList({ of }: { of: string }): VNode {
  const answer = useQuery('classes', { topic: useOpenTopic().topic.id, package: of }, useRevision())
  const rowOf = (className: string): CodeListRow => ({
    name: className,
    code: { className, classSide: false },
    opens: { package: of, className },
  })
  return (
    <Answered answer={answer}>
      {(names) => <CodeList noun="classes" rows={names.map(rowOf)} />}
    </Answered>
  )
}

export function MethodList({ of, place }: { of: string; place: CodeLocation }): VNode {
  const answer = useQuery(
    'methods',
    { topic: useOpenTopic().topic.id, className: of },
    useRevision(),
  )
  const rowOf = (code: CodeRef): CodeListRow => ({
    name: code.selector ?? 'Class definition',
    note: code.classSide ? 'class side' : undefined,
    code,
    opens: { ...place, source: code },
  })
  return (
    <Answered answer={answer}>
      {(methods) => (
        <CodeList
          noun="methods"
          rows={[{ className: of, classSide: false }, ...methods].map(rowOf)}
        />
      )}
    </Answered>
  )
}

export function MethodSource({ of }: { of: CodeRef }): VNode {
  const answer = useQuery('source', { topic: useOpenTopic().topic.id, ref: of }, useRevision())
  const add = useAddToMessage()
  return (
    <>
      <div class="panel-scroll">
        <Answered answer={answer}>
          {(source) => (
            <div class="panel-section browse-source">
              <CodeBlock source={source.replace(/\r\n?/g, '\n').trim()} language="smalltalk" />
            </div>
          )}
        </Answered>
      </div>
      <div class="panel-actions">
        <Button variant="primary" icon="at" onClick={() => add(formatMention(of))}>
          Add to the message
        </Button>
      </div>
    </>
  )
}
