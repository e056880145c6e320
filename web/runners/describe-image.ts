import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { CONDITIONS } from '../image/image-state.ts'

export function describeImage({ online, image }: RunnerInfo): string {
  if (!online) return CONDITIONS.unknown.label
  const { label } = CONDITIONS[image?.state ?? 'gone']
  return [label, image?.version, image?.path].filter(Boolean).join(' · ')
}
