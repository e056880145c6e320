import type { Clock } from '../../../../shared/support/clock.ts'
import type { Settings } from '../../../settings/index.ts'
import type { Volume } from '../../../topics/journal/volume.ts'
import type { AgentTool } from '../core/tool.ts'
import type { Catalogue } from '../providers/types.ts'

/** What the ACP agent is made of. */
export interface AgentDeps {
  readonly volume: Volume
  readonly catalogue: Catalogue
  readonly tools: readonly AgentTool[]
  readonly clock: Clock
  /** For new sessions. */
  readonly defaults: { readonly model?: string; readonly agent?: string }
  /** Read for each prompt, so that a change needs no restart. */
  settings(): Promise<Settings>
}
