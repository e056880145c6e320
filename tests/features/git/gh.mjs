// A stand-in for `gh pr view` and `gh pr create`, with the flags, JSON, messages and exit codes of
// cli/cli (pkg/cmd/pr and api/export_pr.go). GitHub's side is the file `github.json` in HOME.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'

const file = join(process.env.HOME, 'github.json')
const github = JSON.parse(readFileSync(file, 'utf8'))
const git = (...args) => execFileSync('git', args, { encoding: 'utf8' }).trim()
const string = { type: 'string' }
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { json: string, title: string, body: string, base: string, draft: { type: 'boolean' } },
})

function fail(message, code = 1) {
  console.error(message)
  process.exit(code)
}

if (github.loggedOut) fail('To get started with GitHub CLI, please run:  gh auth login', 4)
if (github.elsewhere) {
  fail('none of the git remotes configured for this repository point to a known GitHub host.')
}

const branch = git('branch', '--show-current')
const [pushed] = git('ls-remote', 'origin', `refs/heads/${branch}`).split('\t')
const requests = github.requests ?? []
const found = requests.findLast(({ headRefName }) => headRefName === branch)

if (positionals.join(' ') === 'pr view') {
  if (!found) fail(`no pull requests found for branch "${branch}"`)
  const all = { headRefOid: pushed, statusCheckRollup: github.checks ?? null, ...found }
  const fields = values.json.split(',')
  for (const name of fields) if (!(name in all)) fail(`Unknown JSON field: "${name}"`)
  console.log(JSON.stringify(Object.fromEntries(fields.map((name) => [name, all[name]]))))
} else if (positionals.join(' ') === 'pr create') {
  const { title, body, base = 'main', draft = false } = values
  if (title === undefined || body === undefined) fail('must provide `--title` and `--body`')
  if (pushed !== git('rev-parse', 'HEAD')) {
    fail('aborted: you must first push the current branch to a remote, or use the --head flag')
  }
  if (found?.state === 'OPEN') fail(`a pull request for branch "${branch}" already exists`)
  const number = requests.length + 1
  const url = `https://github.invalid/shop/shop/pull/${number}`
  const refs = { headRefName: branch, baseRefName: base }
  requests.push({ number, url, title, body, state: 'OPEN', isDraft: draft, ...refs })
  writeFileSync(file, JSON.stringify({ ...github, requests }))
  console.log(url)
} else {
  fail(`unknown command "${positionals.join(' ')}" for "gh"`)
}
