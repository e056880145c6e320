// How a VM is started so that its image's interop server is on loopback, and closed to web pages.

/**
 * For an image that was saved without PharoRelayAccess, which otherwise has done all this. Pharo
 * runs the stock start-up before any command line, so the stock server is already listening.
 */
const REPLACE_STOCK_SERVER = `| interop port options server |
  interop := Smalltalk globals at: #SisServer ifAbsent: [
    Stdio stderr nextPutAll: 'The image has no interop server. Give a copy one with:
      pharo-relay image new NAME --from FILE' utf8Encoded; flush.
    Smalltalk exitFailure ].
  port := (OSEnvironment current at: 'PHARO_RELAY_PORT') asInteger.
  (interop current teapot server optionAt: #port ifAbsent: [ nil ]) = port ifFalse: [
    interop current stop.
    options := interop defaultSettingsCopied teapotConfig.
    options at: #port put: port; at: #bindAddress put: #[127 0 0 1].
    server := interop configure: options.
    server teapot before: '/*' -> [ :request |
      ((request headers includesKey: 'Origin')
        | (request headers includesKey: 'Sec-Fetch-Site')
        | (#('127.0.0.1' 'localhost') includes: ((request headers at: 'Host') copyUpTo: $:)) not)
        ifTrue: [ request abort: ((Smalltalk globals at: #TeaResponse) code: 403) ] ].
    interop current: server.
    server start ].
  port`

/** The arguments that follow the image's path, and the variables to add to the environment. */
export function startupOf(port: number): { args: string[]; env: Record<string, string> } {
  return {
    args: ['eval', '--no-quit', REPLACE_STOCK_SERVER.replace(/\s+/g, ' ')],
    // Until it is replaced, a stock server has a port that nobody knows, and that cannot be taken.
    env: { PHARO_RELAY_PORT: String(port), PHARO_SIS_PORT: '0' },
  }
}
