import {
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  realpath,
  rm,
  symlink,
  writeFile,
} from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { runFileQueries } from '../../../runner/features/orchestration/file/queries.ts'
import { readPlanFile } from '../../../runner/features/orchestration/file/read.ts'
import { planFileSchema } from '../../../runner/features/orchestration/file/schema.ts'
import { FEATURE_SKILL } from '../../../runner/features/template/skill.ts'
import { confinedDirectories } from '../../../runner/topics/directories.ts'
import { Problem } from '../../../shared/protocol/problem.ts'

let cwd: string
beforeEach(async () => {
  cwd = await realpath(await mkdtemp(join(tmpdir(), 'plans-')))
})
afterEach(() => rm(cwd, { recursive: true }))

async function save(files: Record<string, string | Buffer>) {
  for (const [name, contents] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true })
    await writeFile(join(cwd, name), contents)
  }
}

/** Saves the files, and reads the first. */
async function read(files: Record<string, string | Buffer>) {
  await save(files)
  return readPlanFile(Object.keys(files)[0], { cwd })
}

const ONE = 'steps: [{ title: A }]'
const validate = new AjvJsonSchemaValidator().getValidator(planFileSchema())

test('includes and directories are relative to their own file, and keys beside one win', async () => {
  const { plan, locate } = await read({
    'a.yaml': 'dir: ~\nagent: x\nsteps:\n  - file: sub/b.json\n    retries: "2"\n',
    'sub/b.json': '// mine\n{"dir": "w", "retries": 1,\n"steps": [{"title": 7, "model": 4.10},],}',
  })
  const steps = [{ title: '7', model: '4.10' }]
  expect(plan).toEqual({
    name: 'a',
    agent: 'x',
    dir: homedir(),
    steps: [{ name: 'b', dir: join(cwd, 'sub/w'), retries: 2, steps }],
  })
  const at = (key?: string) => locate({ path: '0.0', key, message: 'No.' })
  expect([at(), at('agent'), at('dir'), at('retries')]).toEqual([
    'sub/b.json, line 3: No.',
    'a.yaml, line 2: No.',
    'sub/b.json, line 2: No.',
    'a.yaml, line 5: No.',
  ])
})

test('anchors merge, and values are read as people type them', async () => {
  const { plan } = await read({
    'a.yaml': 'steps:\n- &a { title: A, approvals: Ask, packages: "P, Q" }\n- { title: B, <<: *a }',
  })
  expect(plan.steps[1]).toEqual({ title: 'B', approvals: 'ask', packages: ['P', 'Q'] })
})

test('all mistakes are reported together', async () => {
  const text = 'agnet: x\nsteps:\n  - parallel: [{ title: A }]\n  - title: B\n    retries: many'
  expect((await read({ 'a.yaml': text }).catch((error) => error)).message.split('\n')).toEqual([
    'a.yaml, line 1: an orchestration has no key "agnet". Did you mean "agent"?',
    'a.yaml, line 3: a para has no key "parallel". Did you mean "para"?',
    'a.yaml, line 5: "retries" must be a whole number of further attempts, 0 or more, not "many".',
  ])
})

const doubling = Array.from({ length: 25 }, (_, n) => `- &a${n + 1} { seq: [*a${n}, *a${n}] }`)

test.each([
  ['line 1: the file is empty', '# nothing'],
  ['line 1: this needs "steps"', 'name: x'],
  ['line 1: "steps" must be a list of one step or more', 'steps: []'],
  ['line 2: a step must be like', 'steps:\n- Plan'],
  ['line 2: this needs a "title"', 'steps:\n- prompt: x'],
  ['line 2: "title" is empty', 'steps:\n- title:'],
  ['line 2: a seq has no key "para"', 'steps:\n- { seq: [{ title: A }], para: [] }'],
  ['line 2: a check has no key "package"', 'steps:\n- { title: A, check: { package: P } }'],
  ['line 2: YAML drops #size', 'steps:\n- title: Fix #size now'],
  ['line 2: a colon here starts a key', 'steps:\n- title: Write at: put:'],
  ['line 2: YAML reserves', 'steps:\n- title: @Trie'],
  ['put that in quotes', 'steps:\n- { title: A, prompt: Pick one, and say why }'],
  ['line 2: this key is given twice', `${ONE}\n${ONE}`],
  ['line 1: "timeoutSeconds" must be above 0', `timeoutSeconds: 0\n${ONE}`],
  ['line 2: There is no file', 'steps:\n- file: gone.yaml'],
  ['b.yaml, line 1: a.yaml includes itself: a.yaml > b.yaml > a.yaml.', 'steps: [file: b.yaml]'],
  ['aliases are used more than', ['steps:', '- &a0 { title: A }', ...doubling].join('\n')],
  ['nested more than 32 deep', 'steps: &a [{ seq: *a }]'],
  ['nested more than 32 deep', `steps: ${'[{ seq: '.repeat(3000)}[]${'}]'.repeat(3000)}`],
  [
    'line 3: the plan is over 500 KiB',
    `steps:\n- &a { title: ${'a'.repeat(300_000)} }\n- { <<: *a }`,
  ],
  ['line 1: a key needs a colon and a plain space', `name:\u00a0x\n${ONE}`],
  ['line 502: a run has at most 500 steps', `steps:${'\n- title: A'.repeat(600)}`],
])('refuses with: %s', async (message, text) => {
  await expect(read({ 'a.yaml': text, 'b.yaml': 'steps: [file: a.yaml]' })).rejects.toThrow(message)
})

const word = fc.constantFrom('A', 'null', '1.10', 'no', 'é #x', 'a: b', '~', '"')
const inherited = { agent: word, retries: fc.nat(3), approvals: fc.constantFrom('allow', 'ask') }
const node = (own: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ ...inherited, ...own }, { requiredKeys: Object.keys(own) as never[] })
const { plans } = fc.letrec((tie) => ({
  plans: node({ name: word, steps: tie('list') }),
  list: fc.array(tie('step'), { minLength: 1, maxLength: 3 }),
  step: fc.oneof(
    { maxDepth: 2 },
    node({ title: word, prompt: fc.string({ unit: fc.constantFrom(...'a é😀#:\n"\\') }) }),
    node({ seq: tie('list') }),
    node({ para: tie('list'), worktree: fc.boolean() }),
    tie('plans'),
  ),
}))
const syntaxes = fc.constantFrom('yaml', 'json')
const written = (plan: unknown, syntax: string) =>
  syntax === 'yaml'
    ? stringify(plan, { lineWidth: 0, blockQuote: false })
    : JSON.stringify(plan, null, 2)

test('any plan fits the schema, and reads back however it was saved', async () => {
  const ends = fc.constantFrom('\n', '\r\n', '\r')
  const encodings = fc.constantFrom('utf8' as const, 'utf16le' as const)
  await fc.assert(
    fc.asyncProperty(plans, syntaxes, ends, encodings, async (plan, syntax, end, encoding) => {
      const bytes = Buffer.from(`\uFEFF${written(plan, syntax).replaceAll('\n', end)}`, encoding)
      expect((await read({ [`a.${syntax}`]: bytes })).plan).toEqual(plan)
      expect(validate(plan).errorMessage).toBeUndefined()
    }),
  )
})

test('a damaged file is read, or refused with its line', async () => {
  const junk = fc.string({ unit: fc.constantFrom(...'[]{}:,-?*&!#"\n a'), maxLength: 4 })
  await fc.assert(
    fc.asyncProperty(plans, syntaxes, fc.nat(), junk, async (plan, syntax, place, inserted) => {
      const text = written(plan, syntax)
      const at = place % text.length
      const damaged = text.slice(0, at) + inserted + text.slice(at + 2)
      await read({ [`a.${syntax}`]: damaged }).catch((error) => {
        expect(error).toBeInstanceOf(Problem)
        expect(error.message).toMatch(/^a\.\w+, line [1-9]\d*: /)
      })
    }),
  )
})

test("the schema takes the examples and the skill's file, and no unknown key", async () => {
  const examples = (await readdir('docs/examples')).filter((name) => name.endsWith('.yaml'))
  const texts = await Promise.all(examples.map((name) => readFile(`docs/examples/${name}`, 'utf8')))
  for (const text of [...texts, FEATURE_SKILL.split(/```(?:yaml)?/)[1]]) {
    expect(validate(parse(text)).errorMessage).toBeUndefined()
    await read({ 'a.yaml': text })
  }
  expect(validate({ steps: [{ file: 'b.yaml' }] }).valid).toBe(true)
  expect(validate({ steps: [{ seq: [{ title: 'A', promt: '' }] }] }).valid).toBe(false)
})

test('a device is offered the plans in the root, and can read none outside it', async () => {
  await save({
    'root/a.yaml': ONE,
    'root/mcp.json': '{}',
    'root/plans/b.yml': 'steps: [file: ../../outside.yaml]',
    'root/.git/c.yaml': ONE,
    'outside.yaml': ONE,
  })
  const root = join(cwd, 'root')
  await symlink('../outside.yaml', join(root, 'link.yaml'))
  const queries = (...allowed: string[]) =>
    runFileQueries(root, confinedDirectories(root, allowed), async () => [])
  expect(await queries().runFiles?.({})).toEqual(['a.yaml', 'plans/b.yml'])
  for (const file of ['../outside.yaml', 'link.yaml', 'plans/b.yml']) {
    await expect(queries().readRunFile?.({ file })).rejects.toThrow('outside the root')
    expect((await queries(cwd).readRunFile?.({ file }))?.steps).toHaveLength(1)
  }
})
