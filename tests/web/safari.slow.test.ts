import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'

const SOURCE = `
URL.canParse('a')
AbortSignal.any([AbortSignal.timeout(1)])
document.body.checkVisibility()
requestIdleCallback(() => [1].toSorted())
new Set().union(new Set())
const own = { canParse() {} }
own.canParse()
`

test('the check finds the APIs that iOS 16.4 lacks, and no others', () => {
  const dir = mkdtempSync(join(tmpdir(), 'safari-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const config = join(dir, 'tsconfig.json')
  writeFileSync(config, JSON.stringify({ compilerOptions: { lib: ['esnext', 'dom'], types: [] } }))
  writeFileSync(join(dir, 'app.ts'), SOURCE)
  const { status, stderr } = spawnSync(process.execPath, ['.ci/check-safari.mjs', config], {
    encoding: 'utf8',
  })
  expect(stderr.match(/\d+ uses [\w.]+/g)).toEqual([
    '2 uses URL.canParse',
    '3 uses AbortSignal.any',
    '4 uses Element.checkVisibility',
    '5 uses requestIdleCallback',
    '6 uses Set.union',
  ])
  expect(status).toBe(1)
})
