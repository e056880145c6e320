import { join } from 'node:path'
import * as z from 'zod/mini'
import type { McpServer } from '../../agents/types.ts'
import { readJsonFile } from '../../system/files/json-file.ts'
import { expandValues, expandWord } from '../../system/files/tilde.ts'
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

const Fields = z.object(
  {
    type: z.nullish(oneOf(['stdio', 'http', 'streamable_http', 'streamablehttp', 'sse'])),
    command: z.nullish(z.string(COMMAND_RULE).check(z.trim())),
    args: orDefault(z.array(Word, 'must be a list of arguments'), []),
    env: orDefault(Pairs, {}),
    url: z.nullish(z.string(URL_RULE).check(z.trim())),
    headers: orDefault(Pairs, {}),
    disabled: orDefault(Flag, false),
  },
  'must be an object with a "command" or a "url"',
)
type Fields = z.infer<typeof Fields>

const Entry = Fields.check(
  z.refine((entry) => entry.disabled || transportOf(entry) !== 'stdio' || !!entry.command, {
    path: ['command'],
    message: COMMAND_RULE,
  }),
  z.refine((entry) => entry.disabled || transportOf(entry) === 'stdio' || isWebUrl(entry.url), {
    path: ['url'],
    message: URL_RULE,
  }),
)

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
  /** Of disabled entries too, which so turn off a default server. */
  readonly names: ReadonlySet<string>
}

/** The user's own servers, as the root's file has them now. A broken file is a Problem. */
export async function readMcpConfig(root: string): Promise<McpConfig> {
  const file = await readJsonFile(join(root, MCP_FILE), McpFile)
  const entries = Object.entries(file?.mcpServers ?? {})
  return {
    servers: entries.flatMap(([name, entry]) => (entry.disabled ? [] : toServer(name, entry))),
    names: new Set(entries.map(([name]) => name)),
  }
}

function toServer(name: string, entry: Fields): McpServer {
  const type = transportOf(entry)
  if (type !== 'stdio') return { name, type, url: entry.url ?? '', headers: entry.headers }
  const command = expandWord(entry.command ?? '')
  return { name, type, command, args: entry.args.map(expandWord), env: expandValues(entry.env) }
}

function transportOf({ type, command, url }: Fields): McpServer['type'] {
  if (!type) return url && !command ? 'http' : 'stdio'
  return type === 'stdio' || type === 'sse' ? type : 'http'
}

function isWebUrl(url: Fields['url']): boolean {
  return !!url && /^https?:\/\//i.test(url) && URL.canParse(url)
}
