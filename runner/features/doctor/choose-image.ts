import { join } from 'node:path'
import { listImages } from '../../../shared/features/images/client.ts'
import { DEFAULT_IMAGE } from '../../../shared/features/images/schema.ts'
import type { ImageInfo } from '../../../shared/protocol/image.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient } from '../../cli/connection.ts'
import { openHome } from '../../cli/device.ts'
import { imageUrl } from '../../cli/options.ts'
import { isLocked } from '../../home/lock.ts'
import { readImages } from '../../image/remembered.ts'
import { type DoctorOptions, type Finding, ok, warning } from './check.ts'

type Known = Pick<ImageInfo, 'name' | 'managed' | 'url' | 'problem'>

/** The URL of the image to examine, or else what there is to say about it. */
export async function chooseImage(
  context: Context,
  options: DoctorOptions,
): Promise<string | Finding> {
  const none = ok('None is in use')
  if (options.image === undefined && !options.isPharoGuessed) return imageUrl(options) ?? none
  const { image: name = DEFAULT_IMAGE } = options
  try {
    const known = (await knownImages(context)).find((each) => each.name === name)
    if (known?.managed && !known.url) return notRunning(known)
    if (known) return known.url ?? none
    if (name === DEFAULT_IMAGE) return imageUrl(options) ?? none
    throw new Problem(
      'notFound',
      `There is no image named "${name}". See \`pharo-relay image list\`.`,
    )
  } catch (error) {
    return { status: 'failed', detail: messageOf(error) }
  }
}

/** Those of the home's runner if it is running, and otherwise those that it remembers. */
async function knownImages(context: Context): Promise<Known[]> {
  const home = await openHome(context)
  if (await isLocked(home, 'runner')) {
    return withClient(context, (client) => listImages(client, client.device.id)).catch((cause) => {
      const remedy = 'Give --pharo to check an image without it.'
      const message = `The runner did not say which image it uses. ${messageOf(cause)} ${remedy}`
      throw new Problem('offline', message, { cause })
    })
  }
  const { images } = await readImages(join(home.dir, 'runner'))
  return images.map((image) => ({ ...image, managed: 'path' in image }))
}

function notRunning({ name, problem }: Known): Finding {
  const remedy = `Start it with \`pharo-relay image start ${name}\`, and check again.`
  return warning(
    `${problem ?? `The image ${name} is not running, so it was not checked.`} ${remedy}`,
  )
}
