// What `up` asks on a terminal, so that the runner starts with an image and a VM.
import { realpath } from 'node:fs/promises'
import { basename } from 'node:path'
import { DEFAULT_IMAGE } from '../../../shared/features/images/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Home, resolvePath } from '../../home/home.ts'
import { type Remembered, readImages, rememberVm } from '../../image/remembered.ts'
import { type FoundImage, findImages, findVm } from '../../image/setup/discovery.ts'
import { type ImageSource, setUpImage } from '../../image/setup/index.ts'
import { STABLE_VERSION } from '../../image/setup/version.ts'
import { imageUrl, type PlaceOptions } from '../options.ts'
import { imageDirectory, lastRoot } from '../root.ts'
import type { LiveOutput } from '../terminal/live-output.ts'
import { withProgress } from '../terminal/progress.ts'
import { canAsk, discardTypeAhead, typedLines } from '../terminal/question.ts'
import { table } from '../terminal/table.ts'
import { indent, oneLine } from '../terminal/text.ts'

const MOST_OFFERED = 15

export interface OfferOptions extends PlaceOptions {
  /** Asks even if the home has been started before. */
  readonly setup?: boolean
}

/** Asks at a home's first start, unless its flags or `image add` have answered already. */
export async function offerImages(
  home: Home,
  options: OfferOptions,
  out: LiveOutput,
  signal: AbortSignal,
): Promise<void> {
  if (out.json || !canAsk()) {
    if (!options.setup) return
    const remedy = 'In a script, use `pharo-relay image new` or `pharo-relay image add`.'
    throw new Problem('invalid', `--setup asks questions, so it needs a terminal. ${remedy}`)
  }
  const dataDir = await home.folder('runner')
  const remembered = await readImages(dataDir)
  const isFirst = remembered.images.length === 0 && !(await lastRoot(home))
  if (!isFirst && !options.setup) return

  const dirs = [process.cwd(), ...(options.allowDir ?? []).map(resolvePath)]
  const url = imageUrl(options)
  const running = url && (await imageDirectory(url))
  if (running) await offerVm(dataDir, running, signal)
  const lacksImage = !running && options.isPharoGuessed
  if (!lacksImage && !options.setup) return

  const source = await chooseSource(await notYetAdded(dirs, remembered), signal)
  signal.throwIfAborted()
  if (!source) return out.note('To be asked again, run `pharo-relay up --setup`.')
  // The topics of an older home belong to the image at the default address.
  const name = isFirst && lacksImage ? DEFAULT_IMAGE : unusedName(source, remembered)
  const { file } = await withProgress(out, signal, (context) =>
    setUpImage(home, name, source, context),
  )
  out.note(`Added ${oneLine(file)} as the image ${name}.`)
}

/** A running image needs no VM of ours, but copies of it do. */
async function offerVm(dataDir: string, imageDir: string, signal: AbortSignal): Promise<void> {
  const vm = await findVm(imageDir)
  if (!vm || vm === (await readImages(dataDir)).vm) return
  show(`Pharo is running in ${oneLine(imageDir)}. With a VM, topics can have copies of it.`)
  const answer = await ask(`Use ${oneLine(vm)}? [Y/n] `, ['y', 'n'], signal)
  if (answer === 'y') await rememberVm(dataDir, vm)
}

async function notYetAdded(dirs: readonly string[], { images }: Remembered): Promise<FoundImage[]> {
  const added = images.map((image) => 'path' in image && image.path)
  const offered = []
  for (const image of await findImages(dirs)) {
    if (!added.includes(await realpath(image.file))) offered.push(image)
  }
  return offered.slice(0, MOST_OFFERED)
}

async function chooseSource(
  found: readonly FoundImage[],
  signal: AbortSignal,
): Promise<ImageSource | undefined> {
  const rows = found.map(({ file, version }, at) => [
    String(at + 1),
    `${oneLine(file)}${version ? ` (Pharo ${version})` : ''}`,
  ])
  rows.push(['d', `download Pharo ${STABLE_VERSION}`], ['n', 'none for now'])
  const keys = rows.map(([key = '']) => key)
  show(`Which image should agents work in?\n${indent(table(rows), '  ')}`)
  const choice = await ask(`Image [${keys[0]}] `, keys, signal)
  if (choice === 'd') return { kind: 'download', version: STABLE_VERSION }
  const pharo = found[Number(choice) - 1]
  if (!pharo) return undefined

  show(`It gets the interop server, and the runner starts and saves it with ${oneLine(pharo.vm)}.`)
  show('To use the image itself and not a copy, quit it now, and never open it beside the runner.')
  const copies = await ask('Work in a copy of its last save? [Y/n] ', ['y', 'n'], signal)
  return copies && { kind: copies === 'y' ? 'copy' : 'inPlace', pharo }
}

function unusedName(source: ImageSource, { images }: Remembered): string {
  const words =
    source.kind === 'download'
      ? ['pharo', source.version]
      : (basename(source.pharo.file, '.image').match(/[\p{L}\p{N}]+/gu) ?? ['pharo'])
  const wanted = [...words.join('-')].slice(0, 40).join('')
  const taken = [DEFAULT_IMAGE, ...images.map(({ name }) => name)]
  let name = wanted
  for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`
  return name
}

/** Asks until one of `keys` is typed. Enter means the first, and Ctrl-D gives undefined. */
async function ask<Key extends string>(
  prompt: string,
  keys: readonly Key[],
  signal: AbortSignal,
): Promise<Key | undefined> {
  await discardTypeAhead()
  for await (const line of typedLines(prompt, signal)) {
    const typed = line
      .trim()
      .toLowerCase()
      .replace(/^(y)es$|^(n)o$/, '$1$2')
    const key = typed === '' ? keys[0] : keys.find((each) => each === typed)
    if (key) return key
    show(`Type one of ${keys.join(', ')}.`)
  }
  return undefined
}

function show(text: string): void {
  process.stderr.write(`${text}\n`)
}
