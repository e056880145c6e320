import type { VNode } from 'preact'
import type { Content } from '../../shared/protocol/content.ts'
import { Diff } from '../code/lazy-diff.tsx'
import { LongBody } from '../tools/long-body.tsx'
import { ToolDetails } from '../tools/tool-details.tsx'
import { ShowMore } from '../ui/show-more.tsx'

/** Diffs whose paths name Smalltalk definitions. */
export function DefinitionDiffs({ content }: { content: readonly Content[] }): VNode {
  return (
    <ShowMore items={content} atFirst={3}>
      {(part, index) =>
        part.type === 'diff' ? (
          <div key={index} class="tool-section">
            <LongBody body={part.body}>
              {(hunks) => <Diff definition path={part.path} hunks={hunks} />}
            </LongBody>
          </div>
        ) : (
          <ToolDetails key={index} content={[part]} />
        )
      }
    </ShowMore>
  )
}
