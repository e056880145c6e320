import type { VNode } from 'preact'
import type { Approval } from '../../shared/protocol/entries.ts'
import { DefinitionDiffs } from '../tools/definition-diffs.tsx'
import { ToolDetails } from '../tools/tool-details.tsx'

export function ApprovalDetails({ approval }: { approval: Approval }): VNode {
  const { source, input, content } = approval
  if (source === 'export') return <DefinitionDiffs content={content} />
  return <ToolDetails input={input} content={content} />
}
