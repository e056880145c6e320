import { expect, test } from 'vitest'
import { proxyFor } from '../../../runner/system/network/proxy.ts'

const HTTPS_PROXY = 'proxy.test:3128'

test.each([
  ['https://relay.test', '', true],
  ['wss://relay.test', 'other.test, lay.test,relay.test:80', true],
  ['http://relay.test', '', false],
  ['wss://a.relay.test', 'x RELAY.test', false],
  ['wss://a.relay.test', '.relay.test', false],
  ['wss://a.relay.test', '*.relay.test:443', false],
  ['wss://relay.test', '*', false],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.8/30,192.0.2.0/99', true],
  ['https://[2001:db8::1]', '2001:db8::1', false],
  ['https://localhost', '', false],
  ['https://[::1]', '', false],
  ['https://127.0.0.1', '<-loopback>', true],
])('%s with NO_PROXY=%j is proxied: %s', (url, NO_PROXY, proxied) => {
  expect(proxyFor(url, { HTTPS_PROXY, NO_PROXY })?.href).toBe(
    proxied ? 'http://proxy.test:3128/' : undefined,
  )
})

test('lower case wins, as in curl', () => {
  expect(proxyFor('https://relay.test', { HTTPS_PROXY, https_proxy: 'low.test' })?.host).toBe(
    'low.test',
  )
})

test('a proxy of another kind is refused without repeating its password', () => {
  const refuse = () =>
    proxyFor('https://relay.test', { HTTPS_PROXY: 'socks5://me:secret@proxy.test' })
  expect(refuse).toThrow(/^HTTPS_PROXY does not name an HTTP proxy(?!.*secret)/)
})
