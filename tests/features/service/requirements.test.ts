import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { unmetRequirement } from '../../../runner/hosting/requirements.ts'

test.each([
  ['darwin', 'arm64', '22.5.0', undefined, 'macOS 13.5'],
  ['darwin', 'x64', '22.6.0', undefined, undefined],
  ['darwin', 'arm64', '25.0.0', undefined, undefined],
  ['linux', 'x64', '5.4.0', '2.31', 'this system has 2.31'],
  ['linux', 'x64', '5.4.0', '2.9', 'this system has 2.9'],
  ['linux', 'arm64', '6.1.0', undefined, 'this system has none'],
  ['linux', 'arm64', '6.1.0', '2.35', undefined],
  ['linux', 'arm', '6.1.0', '2.36', 'no build for linux on arm'],
  ['win32', 'arm64', '10.0.26100', undefined, 'Windows on ARM'],
  ['win32', 'x64', '10.0.26100', undefined, undefined],
])('workerd on %s %s %s with glibc %s lacks: %s', (platform, arch, release, glibc, words) => {
  const unmet = unmetRequirement({ platform, arch, release, glibc })
  expect(unmet).toEqual(words && expect.stringContaining(words))
})

test('the manual gives the needs that a failed start names', () => {
  const manual = readFileSync('docs/install.md', 'utf8')
  const needOf = (platform) =>
    /needs \w+ ([\d.]+ or later)/.exec(unmetRequirement({ platform, arch: 'x64', release: '1' }))[1]
  expect(manual).toContain(`| macOS | ${needOf('darwin')} |`)
  expect(manual).toContain(`| glibc ${needOf('linux')}`)
  expect(manual).toContain('| Windows | x64')
})
