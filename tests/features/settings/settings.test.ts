import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { readSettings } from '../../../runner/settings/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'

const root = mkdtempSync(join(tmpdir(), 'settings-'))
const file = join(root, 'ab-settings.json')
afterAll(() => rmSync(root, { recursive: true }))

function read(contents: string | Uint8Array) {
  writeFileSync(file, contents)
  return readSettings(root)
}

const DEFAULTS = {
  smalltalkModel: '',
  smalltalkToolTurns: 20,
  smalltalkRequestSeconds: 120,
  smalltalkEvaluationSeconds: 10,
  smalltalkOutputCharacters: 20_000,
  smalltalkCompactPercent: 80,
  smalltalkCompactCharacters: 60_000,
  smalltalkAgents: [],
  openaiIssuer: 'https://auth.openai.com',
  openaiCallbackPort: 1455,
  maxAttachmentSize: 5242880,
  initialPromptSkill: '/st-buddy',
  useCommandOnGoalSet: false,
  goalSetCommand: '/goal',
  goalHavingTopicStallThresholdSeconds: 120,
  monitoringIntervalSeconds: 15,
  agentIdleSeconds: 900,
  maxLiveAgents: 24,
  imageIdleSeconds: 600,
  ownImageInWorktrees: true,
  maxRunningImages: 4,
  keepAwake: true,
  archiveAfterDays: 7,
  notifyOfDebuggers: false,
  goalMaxContinuations: 10,
  goalChecks: {},
  goalCheckTimeoutSeconds: 600,
  orchestrationStepWaitTimeoutSeconds: 900,
  orchestrationGroupItemWaitTimeoutSeconds: 900,
  lingerOrchestrationTopicsAfterRun: false,
  useDefaultMcpServers: true,
  usePluginMcpServers: true,
  allowReadingTools: true,
  allowTestTools: false,
  allowEvaluationTools: false,
  allowChangeTools: false,
  exportApprovalWaitTimeoutSeconds: 30,
  exportApprovalTimeoutOption: 'reject_once',
  watcherMessageThrottleSeconds: 2,
  codingAgents: [],
  aiPermissionWaitTimeoutSeconds: 1800,
  aiPermissionTimeoutOption: 'reject_once',
}
const SETTINGS = {
  codingAgents: [{ name: 'Café', command: ['agent', '--port', '80'] }],
  aiPermissionWaitTimeoutSeconds: 0,
  aiPermissionTimeoutOption: 'allow_once',
}
const TEXT = JSON.stringify(SETTINGS, undefined, 2)
const utf16 = (text: string) => Buffer.from(text, 'utf16le')

test('no file, no key and null all mean the default', async () => {
  expect(await readSettings(join(root, 'new'))).toEqual(DEFAULTS)
  expect(await read('{"useCrit": false, "codingAgents": null}')).toEqual(DEFAULTS)
})

test.each(
  Object.entries({
    'a byte order mark': `\uFEFF${TEXT}`,
    'UTF-16': utf16(`\uFEFF${TEXT}`),
    'big-endian UTF-16': utf16(`\uFEFF${TEXT}`).swap16(),
    'UTF-16 without a mark': utf16(TEXT),
    'a Windows code page': Buffer.from(TEXT, 'latin1'),
    CRLF: TEXT.replaceAll('\n', '\r\n'),
    'CR and comments': `// mine\n/* all */${TEXT}`.replaceAll('\n', '\r'),
    'trailing commas': TEXT.replace('"80"', '"80",').replace('_once"', '_once",'),
    'quotes in other places': TEXT.replace(': 0', ': " 0 "').replace('"80"', '80'),
    'a no-break space': TEXT.replace('Café', 'Café\u00A0'),
    'another case': TEXT.replace('allow_once', 'Allow once'),
  }),
)('reads a file with %s', async (_form, contents) => {
  expect(await read(contents)).toEqual({ ...DEFAULTS, ...SETTINGS })
})

test.each([
  ['', 'line 1: the file is empty'],
  ['{"codingAgents": [{"name": "\\u001b[1m"}]}', 'line 1: "codingAgents[0].name" must be a name'],
  ['[]', 'line 1: the file must hold an object of settings'],
  ['{\r"a": 1\r"b": 2}', 'line 3: a comma is missing'],
  ['{\n"a": "C:\\agents"}', 'line 2: a backslash in text must be doubled'],
  ['{"a": 1,\n"a": 2}', 'line 2: "a" is given twice'],
  [
    '{\n"aiPermissionWaitTimeoutSeconds": "1.800"}',
    'line 2: "aiPermissionWaitTimeoutSeconds" must be a number of seconds, 0 or more, not "1.800"',
  ],
  ['{"aiPermissionWaitTimeoutSeconds": -1}', 'line 1: "aiPermissionWaitTimeoutSeconds" must be'],
  [
    '{"aiPermissionTimeoutOption": "yes"}',
    'line 1: "aiPermissionTimeoutOption" must be one of allow_once',
  ],
  ['{"codingAgents": [\n{"name": "a"}]}', 'line 2: "codingAgents[0].command" must list a program'],
  [
    '{"codingAgents": [\n{"name": "a", "command": []}]}',
    'line 2: "codingAgents[0].command" must list',
  ],
])('refuses %j', async (contents, message) => {
  await expect(read(contents)).rejects.toThrow(`${file}, ${message}`)
})

test('a file that cannot be read is not taken for a missing one', async () => {
  mkdirSync(join(root, 'odd/ab-settings.json'), { recursive: true })
  await expect(readSettings(join(root, 'odd'))).rejects.toThrow(/Cannot read .*ab-settings.json/)
})

test('a file cut short anywhere is refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(TEXT.length - 1), async (length) => {
      await expect(read(TEXT.slice(0, length))).rejects.toThrow(Problem)
    }),
  )
})
