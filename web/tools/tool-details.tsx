import type { VNode } from 'preact'
import type { Body, Content } from '../../shared/protocol/content.ts'
import { withoutLineNumbers } from '../../shared/transcript/hunks.ts'
import { LazyDiff } from '../code/lazy-diff.tsx'
import { useOpenTopic } from '../state/open-topic.ts'
import { Disclosure } from '../ui/disclosure.tsx'
import { BlobImage } from './blob-image.tsx'
import { LongBody } from './long-body.tsx'

/** A tool's input and output, for both tool cards and approvals. */
export function ToolDetails({
  input,
  content,
}: {
  input?: Body
  content: readonly Content[]
}): VNode {
  const diffSaysItAll = content.some(({ type }) => type === 'diff')
  return (
    <>
      {input && (
        <Disclosure class="tool-section" summary="Input" openByDefault={!diffSaysItAll}>
          <PlainBody body={input} />
        </Disclosure>
      )}
      {content.map((part, index) => (
        <div key={index} class="tool-section">
          <Part part={part} />
        </div>
      ))}
    </>
  )
}

function Part({ part }: { part: Content }): VNode {
  const dir = useOpenTopic().topic.head.peek().card?.dir
  switch (part.type) {
    case 'text':
      return <PlainBody body={part.body} />
    case 'diff':
      return (
        <LongBody body={part.body}>
          {(hunks) => <LazyDiff path={within(dir, part.path)} hunks={withoutLineNumbers(hunks)} />}
        </LongBody>
      )
    case 'image':
      return <BlobImage blob={part.blob} mimeType={part.mimeType} />
  }
}

function PlainBody({ body }: { body: Body }): VNode {
  return <LongBody body={body}>{(text) => <pre class="tool-text plain-text">{text}</pre>}</LongBody>
}

/** Shortens only a path that plainly stays inside the topic's directory. */
function within(dir: string | undefined, path: string): string {
  const rest = dir && path.startsWith(dir) ? path.slice(dir.length) : ''
  return /^[\\/]/.test(rest) && !rest.includes('..') ? rest.slice(1) : path
}
