import { isAbsolute, normalize, relative, sep } from 'node:path'
import {
  describeCommit,
  describeDistance,
  describePush,
  STALE_CHECKS,
} from '../../../shared/features/git/describe.ts'
import type { NewPullRequest } from '../../../shared/features/git/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { table } from '../../cli/terminal/table.ts'
import { neutralise, oneLine } from '../../cli/terminal/text.ts'

export function showStatus(
  context: Context,
  name: string,
  options: { fetch?: boolean },
): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const { client, topic, info } = open
    const status = options.fetch
      ? await control(open, 'gitFetch', {})
      : await client.query(topic.runner, 'gitStatus', { topic: topic.id })
    if (!status) {
      throw new Problem(
        'notFound',
        `${info.dir} is not in a git repository. Run \`git init\` there.`,
      )
    }
    const { branch, files, changed } = status
    const rows = files.map(({ change, path, earlier }) => [
      change,
      oneLine(path) + (earlier ? out.paint.dim(' (from before this topic)') : ''),
    ])
    const lines = [
      out.paint.bold(branch ? `On ${oneLine(branch)}` : 'On no branch'),
      oneLine(describeDistance(status)),
      changed === 0 ? 'Nothing is uncommitted.' : table(rows),
      changed > files.length && `And ${changed - files.length} more.`,
    ]
    out.result(status, lines.filter(Boolean).join('\n'))
  })
}

export function commitFiles(
  context: Context,
  name: string,
  typed: string[],
  { message }: { message: string },
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const files = typed.length > 0 ? typed.map((file) => pathIn(open.info.dir, file)) : undefined
    const made = await control(open, 'gitCommit', { message, files })
    context.out.result(made, oneLine(describeCommit(made)))
  })
}

export function pushBranch(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    const pushed = await control(open, 'gitPush', {})
    context.out.result(pushed, oneLine(describePush(pushed)))
  })
}

export function openPullRequest(
  context: Context,
  name: string,
  options: NewPullRequest,
): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const request = await control(open, 'openPullRequest', options)
    const { state, url = '', title = '', checks, stale, reason } = request
    if (reason) {
      const next = 'The branch is pushed. Open the pull request here:'
      return out.result(request, `${neutralise(reason)} ${next}\n${oneLine(url)}`)
    }
    const rows = checks.map((check) => [check.state, check.name, check.url ?? ''].map(oneLine))
    const lines = [
      `${out.paint.bold(oneLine(title))} (${state})`,
      oneLine(url),
      checks.length > 0 ? table(rows) : 'No checks have been reported.',
    ]
    out.result(request, lines.join('\n'))
    if (stale) out.note(`${STALE_CHECKS} Send new commits with \`pharo-relay git push\`.`)
  })
}

/** A typed path as the runner lists it. */
function pathIn(dir: string | undefined, file: string): string {
  const path = dir && isAbsolute(file) ? relative(dir, file) : normalize(file)
  return path.replaceAll(sep, '/').replace(/\/$/, '') || '.'
}
