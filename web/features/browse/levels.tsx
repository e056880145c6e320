import type { VNode } from 'preact'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { type UsageKind, useBrowser } from './browser-state.ts'
import { CodeList, type CodeListRow, ListLimits, OWN_NOTE } from './code-list.tsx'

function classRow(name: string): CodeListRow {
  return { name, code: { className: name, classSide: false }, opens: { kind: 'class', name } }
}

export function ClassList({ of }: { of: string }): VNode {
  const answer = useQuery('classes', { topic: useOpenTopic().topic.id, package: of }, useRevision())
  return (
    <Answered answer={answer}>
      {(names) => <CodeList noun="classes" rows={names.map(classRow)} />}
    </Answered>
  )
}

export function MethodList({ of: className }: { of: string }): VNode {
  const params = { topic: useOpenTopic().topic.id, className }
  const revision = useRevision()
  const answer = useQuery('methods', params, revision)
  const protocols = useQuery('protocols', params, revision).value ?? []
  const { protocol } = useBrowser().current.value
  const chosen = protocols.find(({ name }) => name === protocol.value)
  const rowOf = (ref: CodeRef): CodeListRow => ({
    name: ref.selector ?? 'Class definition',
    note: ref.classSide ? 'class side' : undefined,
    code: ref,
    opens: { kind: ref.selector ? 'method' : 'definition', ref },
  })
  return (
    <Answered answer={answer}>
      {(methods) => (
        <CodeList
          noun="methods"
          rows={(chosen?.methods ?? [{ className, classSide: false }, ...methods]).map(rowOf)}
        >
          <select
            class="field-control"
            aria-label="Protocol"
            value={chosen?.name ?? ''}
            onChange={({ currentTarget }) => (protocol.value = currentTarget.value)}
          >
            <option value="">All protocols</option>
            {protocols.map(({ name, methods }) => (
              <option key={name} value={name}>
                {name} ({methods.length})
              </option>
            ))}
          </select>
        </CodeList>
      )}
    </Answered>
  )
}

export function HierarchyList({ of: className }: { of: string }): VNode {
  const answer = useQuery('hierarchy', { topic: useOpenTopic().topic.id, className }, useRevision())
  return (
    <Answered answer={answer}>
      {(found) => (
        <>
          <ListLimits of={found} />
          <CodeList
            noun="classes"
            rows={found.rows.map(({ name, depth }) => ({
              ...classRow(name),
              indent: depth - (found.rows[0]?.depth ?? 0),
              note: depth === 0 ? 'this class' : undefined,
            }))}
          />
        </>
      )}
    </Answered>
  )
}

/** It is not read again at each change, as that would search the whole image during a turn. */
export function UsageList({ kind, name }: { kind: UsageKind; name: string }): VNode {
  const answer = useQuery('usages', { topic: useOpenTopic().topic.id, kind, name })
  const { replace } = useBrowser()
  const other = kind === 'senders' ? 'implementors' : 'senders'
  return (
    <Answered answer={answer}>
      {(found) => (
        <>
          <ListLimits of={found} />
          <CodeList
            noun={kind}
            rows={found.rows.map(({ ref, package: home, isOwn }) => ({
              name: formatRef(ref),
              detail: home,
              note: isOwn ? OWN_NOTE : undefined,
              code: ref,
              opens: { kind: 'method', ref },
            }))}
          >
            {kind !== 'references' && (
              <Button onClick={() => replace({ kind: other, name })}>
                {other === 'senders' ? 'Senders' : 'Implementors'}
              </Button>
            )}
          </CodeList>
        </>
      )}
    </Answered>
  )
}
