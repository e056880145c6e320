import { expect } from 'vitest'

export const PAGES = ['/', '/new', '/runs', '/topics/none', '/no/such/page']

/** What every file of the web app must come with, wherever it is served from. */
export function expectPageHeaders(headers: Record<string, string>) {
  expect(headers).toMatchObject({
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
  })
  const directives = headers['content-security-policy'].split('; ')
  for (const name of ['default-src', 'base-uri', 'form-action', 'frame-ancestors']) {
    expect(directives).toContain(`${name} 'none'`)
  }
  for (const directive of directives) {
    expect(directive).toMatch(/^([a-z-]+ '(none|self)'|img-src 'self' blob:)$/)
  }
}

/** A page from before an upgrade asks for files that are gone, and must not be given HTML to keep. */
export async function expectMissingFiles(get: (path: string) => Promise<Response>) {
  for (const path of ['/assets/gone-1234abcd.js', '/assets/gone', '/favicon.ico']) {
    const response = await get(path)
    expect(await response.text()).not.toContain('<html')
    expect([response.status, response.headers.get('cache-control')]).toEqual([404, 'no-store'])
  }
}
