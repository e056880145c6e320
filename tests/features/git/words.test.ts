import { expect, test } from 'vitest'
import { compareLink } from '../../../runner/features/git/compare-link.ts'
import { suggestMessage } from '../../../shared/features/git/describe.ts'

const GITHUB = 'https://github.com/o/r/compare/main...fix/a%23b?expand=1'

test.each([
  ['git@github.com:o/r.git', GITHUB],
  ['github.com:o/r', GITHUB],
  ['ssh://git@github.com:22/o/r.git/', GITHUB],
  ['https://me:secret@github.com/o/r.git', GITHUB],
  ['http://forge:3000/o/r', 'http://forge:3000/o/r/compare/main...fix/a%23b?expand=1'],
  [
    'git@gitlab.com:o/sub/r.git',
    'https://gitlab.com/o/sub/r/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa%23b&merge_request%5Btarget_branch%5D=main',
  ],
  [
    'git@bitbucket.org:o/r.git',
    'https://bitbucket.org/o/r/pull-requests/new?source=fix%2Fa%23b&dest=main',
  ],
  ['/srv/r.git', undefined],
  ['../r.git', undefined],
  ['file:///srv/r.git', undefined],
  ['C:\\repos\\r.git', undefined],
])('the compare link of %s', (remote, link) => {
  expect(compareLink(remote, 'fix/a#b', 'main')).toBe(link)
})

test('the suggested message names classes, methods, packages and other files', () => {
  const message = suggestMessage('Give discounts', [
    { change: 'changed', path: 'src/Shop/Cart.class.st' },
    { change: 'changed', path: 'src/Shop-UI/Cart.extension.st' },
    { change: 'added', path: 'src/Shop-UI/package.st' },
    { change: 'added', path: 'Shop.package/Item.class/class/name.price..st' },
    { change: 'changed', path: 'Shop.package/Item.class/properties.json' },
    { change: 'removed', path: 'docs/old.md' },
  ])
  expect(message).toBe(
    'Give discounts\n\nAdd Shop-UI, Item class>>name:price:.\nChange Cart, Item.\nRemove docs/old.md.',
  )
})
