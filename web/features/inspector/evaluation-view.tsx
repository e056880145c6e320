import type { VNode } from 'preact'
import type { Body } from '../../../shared/protocol/content.ts'
import { isFinal } from '../../../shared/transcript/items.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useOpenTopic } from '../../state/open-topic.ts'
import { LongBody } from '../../tools/long-body.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ModelInputView } from './model-input.tsx'
import { ObjectWalker } from './object-walker.tsx'
import { InspectorSection, withNewlines } from './parts.tsx'

export function EvaluationView({ item }: { item: number }): VNode {
  const { items, head } = useOpenTopic().topic
  const tool = items.value.find((each) => each.item === item)
  if (tool?.kind !== 'tool' || !tool.evaluation) {
    return <Notice tone="muted">This evaluation is no longer in the transcript.</Notice>
  }
  const { call, handle, isTruncated } = tool.evaluation
  const output = tool.content.flatMap((part) => (part.type === 'text' ? [part.body] : []))
  return (
    <>
      <InspectorSection title="Source">
        {tool.input && <Code body={tool.input} language="smalltalk" />}
      </InspectorSection>
      <InspectorSection title={tool.status === 'failed' ? 'Error' : 'Output'}>
        {output.map((body, index) => (
          <Code key={index} body={body} language="" />
        ))}
        {output.length === 0 && <p class="hint">{isFinal(tool) ? 'None.' : 'None yet.'}</p>}
        {isTruncated && (
          <Notice tone="warning">It was cut at the output limit. The model got only this.</Notice>
        )}
      </InspectorSection>
      {handle && (
        <InspectorSection title="Live object">
          <ObjectWalker handle={handle} />
        </InspectorSection>
      )}
      {head.value.offer?.inspectable && (
        <Disclosure class="card" summary="Model input that led to it">
          <ModelInputView point={{ call }} />
        </Disclosure>
      )}
    </>
  )
}

function Code({ body, language }: { body: Body; language: string }): VNode {
  return (
    <LongBody body={body}>
      {(text) => <CodeBlock source={withNewlines(text)} language={language} />}
    </LongBody>
  )
}
