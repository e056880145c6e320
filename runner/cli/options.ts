import { type Command, InvalidArgumentError, Option } from 'commander'
import { packageNames, unwrapped } from '../../shared/support/typed.ts'

export const TOPIC_ARGUMENT = ['<topic>', 'its title, its id, or the start of its id'] as const

const PHARO_PORT = '8086'
const NO_IMAGE = 'none'

/** The flags that say where a runner works. */
export interface PlaceOptions {
  /** A URL, or `none`: read it with `imageUrl`. */
  readonly pharo: string
  /** Nobody gave `--pharo`, so `pharo` is a remembered image's URL or the usual one. */
  readonly isPharoGuessed?: boolean
  readonly root?: string
  readonly allowDir?: string[]
}

/** Adds a subcommand whose first argument is a topic. */
export function topicCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument(...TOPIC_ARGUMENT)
}

export function withPlaceOptions(command: Command): Command {
  return command
    .addOption(pharoOption())
    .addOption(rootOption())
    .option('--allow-dir <dir>', 'let topics work in this folder too (repeatable)', collect)
    .hook('preAction', guessPharo)
}

/** Without `--pharo`, a remembered `default` takes its place. A managed one has no URL yet. */
async function guessPharo(command: Command): Promise<void> {
  if (command.getOptionValueSource('pharo') !== 'default') return
  command.setOptionValue('isPharoGuessed', true)
  const { rememberedDefault } = await import('./default-image.ts')
  const image = await rememberedDefault(command.optsWithGlobals<{ home?: string }>().home)
  if (image)
    command.setOptionValueWithSource('pharo', 'url' in image ? image.url : NO_IMAGE, 'default')
}

/** Undefined if the user gave `--pharo none`. */
export function imageUrl({ pharo }: { pharo?: string }): string | undefined {
  return pharo === NO_IMAGE ? undefined : pharo
}

export function pharoOption(): Option {
  return new Option('--pharo <url>', `the image's server, or ${NO_IMAGE}`)
    .env('PHARO_RELAY_PHARO')
    .argParser((text) => (text.trim().toLowerCase() === NO_IMAGE ? NO_IMAGE : pharoUrl(text)))
    .default(`http://127.0.0.1:${PHARO_PORT}`)
}

export interface LoopbackOptions extends PlaceOptions {
  readonly bindLoopback?: boolean
}

/** The flags that say where a local relay answers. */
export interface RelayOptions {
  readonly port?: number
  /** False if the user gave `none`. */
  readonly publicUrl?: string | false
}

export interface StartOptions extends LoopbackOptions, RelayOptions {}

/** The flags that `service install` passes on to `service run`. */
export function withStartOptions(command: Command): Command {
  return withRelayOptions(withPlaceOptions(command)).addOption(loopbackOption())
}

export function withRelayOptions(command: Command): Command {
  return command.addOption(portOption()).addOption(publicUrlOption())
}

export function loopbackOption(): Option {
  return new Option('--bind-loopback', "close the image's server to other machines")
}

export function rootOption(): Option {
  const description = "settings and topics' folders (default: as at the last start)"
  return new Option('--root <dir>', description).argParser(nonEmpty)
}

export function portOption(): Option {
  const description = '0 picks a free one (default: as at the last start, else 8787)'
  return new Option('--port <number>', description).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
    throw new InvalidArgumentError('Give a number from 0 to 65535.')
  })
}

function publicUrlOption(): Option {
  const description = "your HTTPS proxy's address, or none (default: as at the last start)"
  return new Option('--public-url <url>', description).argParser((text) => {
    const given = unwrapped(text)
    return given.toLowerCase() !== 'none' && httpsOrigin(given)
  })
}

function httpsOrigin(text: string): string {
  const whole = text.includes('://') ? text : `https://${text}`
  const example = 'such as https://laptop.example.ts.net'
  if (!URL.canParse(whole)) throw new InvalidArgumentError(`Give an address ${example}.`)
  const { protocol, origin, href } = new URL(whole)
  if (protocol !== 'https:') {
    throw new InvalidArgumentError(`Browsers pair only over HTTPS. Give an address ${example}.`)
  }
  if (href === `${origin}/`) return origin
  throw new InvalidArgumentError(`The relay needs a whole host, with no path or login: ${origin}`)
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number, such as 20.')
}

export function nonEmpty(text: string): string {
  if (text.trim() !== '') return text
  throw new InvalidArgumentError('It cannot be empty.')
}

export function commaList(text: string, earlier: string[] = []): string[] {
  return [...new Set([...earlier, ...packageNames(text)])]
}

/** Takes `8086`, `localhost`, `localhost:8086/` and whole URLs alike. */
export function pharoUrl(text: string): string {
  const given = unwrapped(text).replace(/^:?(\d+)$/, '127.0.0.1:$1')
  const whole = given.includes('://')
    ? given
    : `http://${given.replace(/^(\[.*\]|[^:/]+)\/*$/, `$1:${PHARO_PORT}`)}`
  if (!/^https?:\/\//i.test(whole) || !URL.canParse(whole)) {
    throw new InvalidArgumentError(`Give a URL such as http://127.0.0.1:${PHARO_PORT}.`)
  }
  const { origin, pathname } = new URL(whole)
  return origin + pathname.replace(/\/+$/, '')
}

export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, nonEmpty(text)]
}
