import {
  findRun,
  listRuns,
  openRun,
  type RunInfo,
} from '../../../../shared/features/orchestration/client.ts'
import { hasEnded } from '../../../../shared/features/orchestration/run-handle.ts'
import { hiddenTopicId, RUN } from '../../../../shared/protocol/kinds.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import type { Context } from '../../../cli/action.ts'
import { withClient } from '../../../cli/connection.ts'
import { RUNNER_OFFLINE } from '../../../cli/delivery.ts'
import { confirmDeletion } from '../../../cli/terminal/question.ts'
import { neutralise, oneLine } from '../../../cli/terminal/text.ts'
import { follow } from './follow.ts'
import { howToResume, progressText, runTable, stateText, treeLines } from './view.ts'

export function showRuns(context: Context): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const runs = listRuns(client)
    if (runs.length > 0) out.results(runs.map(runJson), runTable(runs, out.paint))
    else if (!out.json) out.note('No runs yet. Start one with `pharo-relay run FILE`.')
  })
}

export function showRun(
  context: Context,
  name: string,
  flags: { follow?: boolean },
): Promise<void> {
  if (flags.follow) return follow(context, async (client) => openRun(client, findRun(client, name)))
  const { out } = context
  return withClient(context, async (client) => {
    const info = findRun(client, name)
    const handle = openRun(client, info)
    const { state, nodes, problem, result: body } = await handle.ready()
    const result = body && (await handle.topic.readBody(body))
    const summary = `${stateText(state, out.paint)}, ${progressText(nodes)}`
    const paragraphs = [
      `Run ${info.id}: ${summary}`,
      treeLines(nodes, out.paint).join('\n'),
      neutralise(problem ?? result ?? '').trimEnd(),
    ]
    const json = { ...runJson(info), state, nodes, problem, result }
    out.result(json, paragraphs.filter(Boolean).join('\n\n'))
    if (out.json || state === 'done') return
    if (hasEnded({ state })) out.note(howToResume(info.id))
    else if (!client.isRunnerOnline(info.runner)) out.note(`${RUNNER_OFFLINE}; the run waits.`)
  })
}

export function stopRun(context: Context, name: string): Promise<void> {
  return withClient(context, async (client) => {
    const info = findRun(client, name)
    const handle = openRun(client, info)
    const title = oneLine(info.title)
    if (hasEnded(await handle.ready())) {
      throw new Problem('conflict', `${title} has ended, so there is nothing to cancel.`)
    }
    await handle.cancel()
    const { state } = await handle.ready()
    const text = state === 'done' ? 'had just finished.' : `is stopped. ${howToResume(info.id)}`
    context.out.result({ run: info.id, state }, `${title} ${text}`)
  })
}

export function removeRun(
  context: Context,
  name: string,
  { yes }: { yes?: boolean },
): Promise<void> {
  return withClient(context, async (client) => {
    const { id, title } = findRun(client, name)
    const quoted = `"${oneLine(title)}"`
    if (!yes) await confirmDeletion(`${quoted} and its unlisted topics`)
    await client.deleteTopic(hiddenTopicId(RUN, id))
    context.out.result({ run: id, deleted: true }, `Deleted ${quoted}. Its files are untouched.`)
  })
}

function runJson({ id, title, state, done, total, runner, createdAt }: RunInfo): object {
  return { run: id, name: title, state, done, total, runner, createdAt }
}
