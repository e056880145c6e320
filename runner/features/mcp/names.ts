/** The last two are the names that smalltalk-dev-plugin calls its tools by. */
export const SERVER_NAMES = ['pharo', 'smalltalk-interop', 'smalltalk-validator'] as const
export type ServerName = (typeof SERVER_NAMES)[number]

export const BRIDGE_COMMAND = 'mcp-bridge'

/** These go in the environment, since any user of the machine can read a process's arguments. */
export const BRIDGE_ENV = {
  address: 'PHARO_RELAY_MCP_ADDRESS',
  secret: 'PHARO_RELAY_MCP_SECRET',
} as const
