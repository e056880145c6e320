import { join } from 'node:path'
import * as z from 'zod/mini'
import type { McpServer } from '../../agents/types.ts'
import { readJsonFile } from '../../system/files/json-file.ts'
import { expandTilde, expandValues, expandWord } from '../../system/files/tilde.ts'
import { Flag, Name, oneOf, orDefault, Word } from '../../system/files/values.ts'

const MCP_FILE = 'mcp.json'

const URL_RULE = 'must be a URL that starts with http:// or https://'
const COMMAND_RULE = 'must name the program to start'
const PAIRS_RULE = 'must be an object of names and values, or a list of {"name", "value"}'

const Pair = z.union([
  z.pipe(
    z.object({ name: z.string(), value: Word }),
    z.transform(({ name, value }) => [name, value]),
  ),
  z.pipe(
    z.string().check(z.regex(/^[^=]+=/)),
    z.transform((pair) => pair.split(/=(.*)/s, 2)),
  ),
])

/** An object, ACP's list of `{name, value}`, or a list of `NAME=value`. */
const Pairs = z.pipe(
  z.transform((given: unknown) => {
    const list = z.array(Pair).safeParse(given).data
    return list ? Object.fromEntries(list) : given
  }),
  z.record(z.string(), Word, PAIRS_RULE),
)

const Transport = oneOf(['stdio', 'http', 'streamable_http', 'streamablehttp', 'sse'])

const Fields = z.looseObject(
  {
    type: z.nullish(Transport),
    transport: z.nullish(z.pipe(z.transform(typeIn), Transport)),
    command: z.nullish(z.string(COMMAND_RULE).check(z.trim())),
    args: orDefault(z.array(Word, 'must be a list of arguments'), []),
    env: orDefault(Pairs, {}),
    cwd: z.nullish(z.string('must be the path of a folder').check(z.trim())),
    url: z.nullish(z.string(URL_RULE).check(z.trim())),
    headers: orDefault(Pairs, {}),
    disabled: orDefault(Flag, false),
    enabled: orDefault(Flag, true),
  },
  'must be an object with a "command" or a "url"',
)
type Fields = z.infer<typeof Fields>

const Entry = Fields.check(
  z.refine(
    (entry) =>
      isOff(entry) ||
      transportOf(entry) === transportOf({ ...entry, type: entry.transport ?? entry.type }),
    {
      path: ['transport'],
      message: 'must agree with "type"',
    },
  ),
  z.refine((entry) => isOff(entry) || transportOf(entry) !== 'stdio' || !!entry.command, {
    path: ['command'],
    message: COMMAND_RULE,
  }),
  z.refine((entry) => isOff(entry) || transportOf(entry) === 'stdio' || isWebUrl(entry.url), {
    path: ['url'],
    message: URL_RULE,
  }),
)

/** The keys that are supported or harmless, for each kind of server. */
const COMMON_KEYS = ['type', 'transport', 'disabled', 'enabled', 'name', 'description']
const STDIO_KEYS = [...COMMON_KEYS, 'command', 'args', 'env', 'cwd']
const REMOTE_KEYS = [...COMMON_KEYS, 'url', 'headers']

const SERVERS_RULE = 'must be an object of servers by name'

const McpFile = z
  .looseObject(
    { mcpServers: z.nullish(z.record(Name, Entry, SERVERS_RULE)) },
    'must hold an object with "mcpServers"',
  )
  .check(
    // Servers under another key, as other programs' files have them, would be skipped unnoticed.
    z.refine((file) => 'mcpServers' in file || Object.keys(file).length === 0, {
      path: ['mcpServers'],
      message: SERVERS_RULE,
    }),
  )

export interface McpConfig {
  readonly servers: readonly McpServer[]
  /** Includes disabled entries, since such an entry turns off the default server of that name. */
  readonly names: ReadonlySet<string>
  /** Names the keys that have no effect here, if there are any. */
  readonly warning?: string
}

/** The user's own servers, as the root's file has them now. A broken file is a Problem. */
export async function readMcpConfig(root: string): Promise<McpConfig> {
  const file = await readJsonFile(join(root, MCP_FILE), McpFile)
  const entries = Object.entries(file?.mcpServers ?? {})
  const running = entries.filter(([, entry]) => !isOff(entry))
  const ignored = [
    ...otherKeys(file ?? {}, ['mcpServers']),
    ...running.flatMap(([name, entry]) => ignoredKeys(entry).map((key) => `${name}.${key}`)),
  ]
  const listed = ignored.map((key) => `"${key}"`).join(', ')
  return {
    servers: running.map(([name, entry]) => toServer(name, entry)),
    names: new Set(entries.map(([name]) => name)),
    warning: listed
      ? `These keys in ${MCP_FILE} are not obeyed: ${listed}. Remove them, or set "disabled" on a server that must not run without them.`
      : undefined,
  }
}

function toServer(name: string, entry: Fields): McpServer {
  const type = transportOf(entry)
  if (type !== 'stdio') return { name, type, url: entry.url ?? '', headers: entry.headers }
  const command = expandWord(entry.command ?? '')
  const args = entry.args.map(expandWord)
  return { name, type, command, args, env: expandValues(entry.env), cwd: directoryOf(entry) }
}

/** Some programs write the transport as `{"type": "sse"}`. */
function typeIn(given: unknown): unknown {
  return z.strictObject({ type: z.string() }).safeParse(given).data?.type ?? given
}

function isOff({ disabled, enabled }: Fields): boolean {
  return disabled || !enabled
}

function transportOf({ type, transport, command, url }: Fields): McpServer['type'] {
  const given = type ?? transport
  if (!given) return url && !command ? 'http' : 'stdio'
  return given === 'stdio' || given === 'sse' ? given : 'http'
}

/** `cwd` works only with a POSIX shell, and only if it has no editor variable to expand. */
function directoryOf({ cwd }: Fields): string | undefined {
  return cwd && process.platform !== 'win32' && !/\$\{/.test(cwd) ? expandTilde(cwd) : undefined
}

function ignoredKeys(entry: Fields): string[] {
  if (transportOf(entry) !== 'stdio') return otherKeys(entry, REMOTE_KEYS)
  return [...otherKeys(entry, STDIO_KEYS), ...(entry.cwd && !directoryOf(entry) ? ['cwd'] : [])]
}

/** Leaves out keys that say nothing: empty ones, and notes such as `$schema` or `_comment`. */
function otherKeys(object: object, known: readonly string[]): string[] {
  const isEmpty = (value: unknown): boolean => /^(null|""|\[\]|\{\})$/.test(JSON.stringify(value))
  return Object.entries(object)
    .filter(([key, value]) => !known.includes(key) && !/^[$_/]/.test(key) && !isEmpty(value))
    .map(([key]) => key)
}

function isWebUrl(url: Fields['url']): boolean {
  return !!url && /^https?:\/\//i.test(url) && URL.canParse(url)
}
