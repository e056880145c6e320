import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import type { ImageInfo } from '../../shared/protocol/image.ts'
import { imagesOf, labelOf } from '../image/image-condition.ts'

/** The images that a topic may choose. Beside others, `default` counts only if something is there. */
export function choosableImages(runner: RunnerInfo): ImageInfo[] {
  const shared = imagesOf(runner).filter(({ own }) => !own)
  const isVacant = ({ name, state }: ImageInfo): boolean =>
    name === DEFAULT_IMAGE && state === 'gone'
  return shared.length > 1 ? shared.filter((each) => !isVacant(each)) : shared
}

export function nameWithState({ name, state }: ImageInfo): string {
  return `${name} (${state === 'gone' ? 'not running' : state})`
}

export function describeImage(runner: RunnerInfo): string {
  if (!runner.online) return labelOf('unknown')
  const images = choosableImages(runner)
  if (images.length > 1) return images.map(nameWithState).join(', ')
  const [image] = images
  const label = labelOf(image?.state ?? 'gone')
  return [label, image?.status.version, image?.path].filter(Boolean).join(' · ')
}
