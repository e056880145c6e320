import { realpath, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { controlNow } from '../../../shared/client/control-now.ts'
import { controlImage, listImages } from '../../../shared/features/images/client.ts'
import {
  DEFAULT_IMAGE,
  type ImageAction,
  ImageName,
  NAME_RULE,
} from '../../../shared/features/images/schema.ts'
import type { ImageInfo } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { chooseRunner } from '../../cli/actions/topic.ts'
import { withClient, withTopic } from '../../cli/connection.ts'
import { createHome, openHome } from '../../cli/device.ts'
import { imageDirectory, lastRoot } from '../../cli/root.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { resolvePath } from '../../home/home.ts'
import { isLocked } from '../../home/lock.ts'
import { Images } from '../../image/images.ts'
import {
  forgetImage,
  type RememberedImage,
  readImages,
  rememberImage,
} from '../../image/remembered.ts'
import { findVm } from '../../image/setup/discovery.ts'
import { unlessMissing } from '../../system/files/errors.ts'

interface RunnerOption {
  readonly runner?: string
}

interface AddOptions {
  readonly url?: string
  readonly path?: string
  readonly vm?: string
}

type ImageView = Omit<ImageInfo, 'status'>

const DONE: Record<ImageAction, string> = {
  start: 'Started',
  stop: 'Stopped',
  restart: 'Restarted',
  save: 'Saved',
}

export async function list(context: Context, { runner }: RunnerOption): Promise<void> {
  const home = await openHome(context)
  const { images } = await readImages(join(home.dir, 'runner'))
  const hasRunner = images.length > 0 || (await lastRoot(home)) !== undefined
  if (runner === undefined && hasRunner && !(await isLocked(home, 'runner'))) {
    print(context.out, await Promise.all(images.map(viewWithoutRunner)))
    if (!context.out.json)
      context.out.note('The runner is not running, so these are the images that it remembers.')
    return
  }
  const infos = await withClient(context, (client) =>
    listImages(client, chooseRunner(client, runner).id),
  )
  print(context.out, infos)
}

export async function add(context: Context, name: string, options: AddOptions): Promise<void> {
  if (!ImageName.safeParse(name).success) throw new Problem('invalid', NAME_RULE)
  const dataDir = await (await createHome(context)).folder('runner')
  const { images, vm } = await readImages(dataDir)
  const image = await imageFrom(name, options, vm)
  refuseRepeat(image, images)
  await rememberImage(dataDir, image)
  const view = await viewWithoutRunner(image)
  const next =
    name === DEFAULT_IMAGE
      ? 'Topics use it unless they choose another, or the runner is given --pharo.'
      : `Use it with \`pharo-relay topic new --image ${name}\`.`
  context.out.result(jsonOf(view), `Added ${name}. ${next}`)
  if (view.state === 'gone') context.out.note(`No image answers at ${view.url} yet.`)
}

export async function remove(context: Context, name: string): Promise<void> {
  const dataDir = join((await openHome(context)).dir, 'runner')
  const { images } = await readImages(dataDir)
  const image = images.find((each) => each.name === name)
  if (!image) {
    const remedy =
      name === DEFAULT_IMAGE
        ? 'It comes from --pharo, so start the runner with `--pharo none`.'
        : "See `pharo-relay image list`, and run this in the runner's own home."
    throw new Problem('notFound', `This home remembers no image named "${name}". ${remedy}`)
  }
  await forgetImage(dataDir, name)
  await new Images(dataDir).eraseState(name)
  const kept =
    'path' in image
      ? ` Its file stays at ${oneLine(image.path)}, and its VM at ${oneLine(image.vm)}.`
      : ''
  context.out.result({ name, removed: true }, `Removed ${name}.${kept}`)
}

export function control(
  context: Context,
  name: string,
  action: ImageAction,
  options: RunnerOption,
): Promise<void> {
  return withClient(context, async (client) => {
    const runner = chooseRunner(client, options.runner).id
    const info = await controlImage(client, { runner, name }, action)
    context.out.result(jsonOf(info), `${DONE[action]} ${oneLine(name)}.`)
  })
}

export function moveTopic(context: Context, title: string, name: string): Promise<void> {
  return withTopic(context, title, async ({ client, topic }) => {
    await controlNow(client, topic, 'setImage', { name })
    context.out.result({ image: name }, `The topic now works in the image ${oneLine(name)}.`)
  })
}

export function openOnDesktop(context: Context, title: string): Promise<void> {
  return withTopic(context, title, async ({ client, topic }) => {
    await controlNow(client, topic, 'openOnDesktop', {})
    context.out.result({ window: true }, "The topic's image is open on its runner's desktop.")
  })
}

async function imageFrom(
  name: string,
  { url, path, vm: givenVm }: AddOptions,
  knownVm: string | undefined,
): Promise<RememberedImage> {
  const vm = givenVm && (await existingFile(givenVm, '--vm'))
  if (url) return { name, url, vm }
  if (!path) {
    throw new Problem('invalid', 'Give --url for an image that runs, or --path for an image file.')
  }
  if (!/\.image$/i.test(path)) {
    throw new Problem('invalid', `${path} is no image file. Give --path one that ends in .image.`)
  }
  const file = await realpath(await existingFile(path, '--path'))
  const chosen = vm ?? knownVm ?? (await findVm(dirname(file)))
  if (chosen) return { name, path: file, vm: chosen }
  throw new Problem(
    'invalid',
    'No VM is known. Give --vm, such as the `pharo` script by the image.',
  )
}

async function existingFile(typed: string, flag: string): Promise<string> {
  const path = resolvePath(typed)
  if ((await unlessMissing(path, stat(path)))?.isFile()) return path
  throw new Problem('notFound', `There is no file ${path}. Check ${flag}.`)
}

/** Two VMs on one file would overwrite each other's saves. */
function refuseRepeat(image: RememberedImage, known: readonly RememberedImage[]): void {
  const twin = known.find((each) => each.name === image.name || placeOf(each) === placeOf(image))
  if (!twin) return
  const remedy = `Use that one, or first run \`pharo-relay image remove ${twin.name}\`.`
  throw new Problem('conflict', `The image ${twin.name} is ${placeOf(twin)} already. ${remedy}`)
}

function placeOf(image: RememberedImage): string {
  return 'url' in image ? image.url : image.path
}

/** No managed image outlives its runner. */
async function viewWithoutRunner(image: RememberedImage): Promise<ImageView> {
  const { name } = image
  if ('path' in image) return { name, state: 'stopped', managed: true, path: image.path }
  const state = (await imageDirectory(image.url)) ? 'running' : 'gone'
  return { name, state, managed: false, url: image.url }
}

function jsonOf({ name, state, managed, url, path, own, problem }: ImageView): object {
  return { name, state, managed, url, path, own, problem }
}

function print(out: Output, images: readonly ImageView[]): void {
  const rows = images.map(({ name, state, managed, own, url = '', path = '' }) => {
    const kind = managed ? 'managed' : 'attached'
    return [name, state, own ? "a topic's" : kind, url, path].map(oneLine)
  })
  const heading = ['NAME', 'STATE', 'KIND', 'URL', 'FILE'].map(out.paint.dim)
  if (images.length > 0) out.results(images.map(jsonOf), table([heading, ...rows]))
  if (out.json) return
  for (const { name, problem } of images) if (problem) out.note(`${name}: ${problem}`)
}
