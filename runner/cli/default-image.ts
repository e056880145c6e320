import { join } from 'node:path'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import { locateHome } from '../home/home.ts'
import { type RememberedImage, readImages } from '../image/remembered.ts'

/** The image that stands in for `--pharo`. A damaged file is left for the runner to report. */
export async function rememberedDefault(
  home: string | undefined,
): Promise<RememberedImage | undefined> {
  const remembered = await readImages(join(locateHome(home), 'runner')).catch(() => undefined)
  return remembered?.images.find(({ name }) => name === DEFAULT_IMAGE)
}
