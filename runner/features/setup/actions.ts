import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { DEFAULT_IMAGE, ImageName, NAME_RULE } from '../../../shared/features/images/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Context, EXIT_INTERRUPTED } from '../../cli/action.ts'
import { createHome } from '../../cli/device.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import { withProgress } from '../../cli/terminal/progress.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { resolvePath } from '../../home/home.ts'
import { readImages } from '../../image/remembered.ts'
import { findVm } from '../../image/setup/discovery.ts'
import { type ImageSource, setUpImage } from '../../image/setup/index.ts'

interface NewOptions {
  readonly pharoVersion: string
  readonly from?: string
  readonly vm?: string
}

export async function newImage(context: Context, name: string, options: NewOptions): Promise<void> {
  if (!ImageName.safeParse(name).success) throw new Problem('invalid', NAME_RULE)
  const home = await createHome(context)
  const { images } = await readImages(await home.folder('runner'))
  if (images.some((image) => image.name === name)) {
    const remedy = `Choose another name, or first run \`pharo-relay image remove ${name}\`.`
    throw new Problem('conflict', `There is an image named ${name} already. ${remedy}`)
  }
  const source = await sourceOf(options)
  const out = new LiveOutput(context.out.json)
  const stopping = new AbortController()
  process.once('SIGINT', () => stopping.abort())
  const { file } = await withProgress(out, stopping.signal, (setup) =>
    setUpImage(home, name, source, setup),
  ).catch((error) => {
    if (stopping.signal.aborted) process.exit(EXIT_INTERRUPTED)
    throw error
  })
  const next =
    name === DEFAULT_IMAGE
      ? 'Topics use it unless they choose another, or the runner is given --pharo.'
      : `Use it with \`pharo-relay topic new --image ${name}\`.`
  const image = { name, state: 'stopped', managed: true, path: file }
  out.result(image, `Made ${name} at ${oneLine(file)}.\n${next}`)
}

async function sourceOf({ pharoVersion, from, vm: givenVm }: NewOptions): Promise<ImageSource> {
  if (!from) {
    if (givenVm) throw new Problem('invalid', 'A download has its own VM. Give --vm with --from.')
    return { kind: 'download', version: pharoVersion }
  }
  const file = resolvePath(from)
  if (!file.endsWith('.image') || !existsSync(file)) {
    throw new Problem('notFound', `There is no .image file at ${file}. Check --from.`)
  }
  const vm = givenVm ? resolvePath(givenVm) : await findVm(dirname(file))
  if (!vm) throw new Problem('notFound', `No VM was found for ${file}. Give --vm.`)
  return { kind: 'copy', pharo: { vm, file } }
}
