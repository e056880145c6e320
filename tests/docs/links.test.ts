import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'

const markdownIn = (folder: string) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? [join(folder, name)] : []))
const pages = [...markdownIn('.'), ...markdownIn('docs')]

function tokensOf(page: string, type: string) {
  const found = []
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type === type) found.push(token)
  })
  return found
}

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

const linksOf = (page: string) =>
  [...tokensOf(page, 'link'), ...tokensOf(page, 'image')]
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#')
      return { href, anchor, file: path ? join(dirname(page), path) : page }
    })

const faultsIn = (find: (page: string) => string[]) =>
  pages.flatMap((page) => find(page).map((fault) => `${page}: ${fault}`))

test('every link leads to a file, and to a heading if it names one', () => {
  const broken = faultsIn((page) =>
    linksOf(page)
      .filter(
        ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
      )
      .map(({ href }) => href),
  )
  expect(broken).toEqual([])
})

test('every path in the source that a page names is there', () => {
  // A placeholder such as NAME is not checked, nor is a path that starts `<home>/`.
  const path =
    /(?<![\w./-])(shared|worker|runner|web|tests|scripts|docs|\.ci|\.github)\/[^\s`'",:;)]*/g
  const missing = faultsIn((page) =>
    [...tokensOf(page, 'codespan'), ...tokensOf(page, 'code')]
      .flatMap(({ text }) => text.match(path) ?? [])
      .filter((named) => !/[A-Z]{2}|[<*…]/.test(named) && !existsSync(named)),
  )
  expect(missing).toEqual([])
})

test('every npm script that a page names is there, and none fetches our name', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'))
  const wrong = faultsIn((page) => {
    const text = readFileSync(page, 'utf8')
    const named = text.match(/(?<=npm run )\w[\w:-]*/g) ?? []
    return [...named.filter((name) => !scripts[name]), ...(text.match(/npx pharo-relay/g) ?? [])]
  })
  expect(wrong).toEqual([])
})

test('the README lists every page', () => {
  const listed = linksOf('README.md').map(({ href, file }) => (href.includes('#') ? '' : file))
  expect(pages.filter((page) => page !== 'README.md' && !listed.includes(page))).toEqual([])
})
