import type { VNode } from 'preact'
import type { Content } from '../../shared/protocol/content.ts'
import { LazyDiff } from '../code/lazy-diff.tsx'
import { ShowMore } from '../ui/show-more.tsx'
import { LongBody } from './long-body.tsx'
import { ToolDetails } from './tool-details.tsx'

interface Props {
  readonly content: readonly Content[]
  /** How many of the first diffs name definitions. The rest name files. */
  readonly definitions?: number
}

/** Diffs whose paths name Smalltalk definitions. */
export function DefinitionDiffs({ content, definitions = content.length }: Props): VNode {
  return (
    <ShowMore items={content} atFirst={3}>
      {(part, index) =>
        part.type === 'diff' ? (
          <div key={index} class="tool-section">
            <LongBody body={part.body}>
              {(hunks) => (
                <LazyDiff definition={index < definitions} path={part.path} hunks={hunks} />
              )}
            </LongBody>
          </div>
        ) : (
          <ToolDetails key={index} content={[part]} />
        )
      }
    </ShowMore>
  )
}
