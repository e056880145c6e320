import { controlNow } from '../../../shared/client/control-now.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import {
  importSession,
  listSessions,
  type SessionPlace,
} from '../../../shared/features/handover/client.ts'
import type { AgentSession } from '../../../shared/features/handover/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { findAgent, readCatalogue } from '../../agents/catalogue.ts'
import type { LaunchPlan } from '../../agents/launch.ts'
import type { Context } from '../../cli/action.ts'
import {
  chooseRunner,
  currentView,
  locateDir,
  printTopic,
  viewOf,
} from '../../cli/actions/topic.ts'
import { noteCaution } from '../../cli/agent-list.ts'
import { type ConnectedTopic, withClient, withTopic } from '../../cli/connection.ts'
import { openHome } from '../../cli/device.ts'
import { table } from '../../cli/terminal/table.ts'
import { ago, oneLine, shortId } from '../../cli/terminal/text.ts'
import { howToPrompt } from '../../cli/topic-view.ts'
import { awaitLock, type Lock } from '../../home/lock.ts'
import { terminalLock } from './holders.ts'
import { findTerminal, runInTerminal } from './terminal.ts'

export function printSessions(context: Context, place: SessionPlace): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const sessions = await listSessions(client, locate(client, place))
    const header = ['ID', 'UPDATED', 'TOPIC', 'TITLE'].map(out.paint.dim)
    if (sessions.length > 0) out.results(sessions, table([header, ...sessions.map(rowOf)]))
    if (out.json) return
    out.note(
      sessions.length > 0
        ? 'Take one over with `pharo-relay topic import ID` and the same flags.'
        : 'The agent has no sessions in that folder. Give the --dir in which it was run.',
    )
  })
}

export function importTopic(
  context: Context,
  session: string,
  { title, ...place }: SessionPlace & { title?: string },
): Promise<void> {
  return withClient(context, async (client) => {
    const info = await importSession(client, { ...locate(client, place), session, title })
    printTopic(context, viewOf(client, info))
    noteCaution(context, client, info)
    if (!context.out.json) context.out.note(howToPrompt(info.id))
  })
}

export async function handOver(
  context: Context,
  name: string,
  { back }: { back?: boolean },
): Promise<void> {
  if (back) return takeBack(context, name)
  const { id, terminal } = await withTopic(context, name, async (open) => ({
    id: open.info.id,
    terminal: await chooseTerminal(open),
  }))
  if (!terminal) return handOverOnly(context, id)
  // The lock comes first, so that the runner never sees a session that is handed over and free.
  const lock = await lockTerminal(context, id)
  try {
    const { session } = await withTopic(context, id, ({ client, topic }) =>
      controlNow(client, topic, 'handOver', {}),
    )
    context.out.note(`Leave ${terminal.spec.label} to give the session back to its topic.`)
    process.exitCode = await runInTerminal(terminal, session)
  } finally {
    await lock.release()
  }
  await takeBack(context, id)
}

async function chooseTerminal({ client, info }: ConnectedTopic): Promise<LaunchPlan | undefined> {
  const runner = chooseRunner(client, info.runner)
  if (runner.id !== client.device.id) {
    const remedy = `Run this in the home of the runner "${oneLine(runner.name)}".`
    throw new Problem('forbidden', `The session is stored on its runner's machine. ${remedy}`)
  }
  const spec = findAgent(await readCatalogue(runner.root), info.agent)
  return info.dir === undefined ? undefined : findTerminal(spec, runner.root, info.dir)
}

async function lockTerminal(context: Context, topic: string): Promise<Lock> {
  return awaitLock(await openHome(context), terminalLock(topic), {
    signal: new AbortController().signal,
    onWait() {
      throw new Problem('conflict', 'This session is open in another terminal. Go on there.')
    },
  })
}

/** For an agent whose terminal program is unknown or missing, which the user must then start. */
function handOverOnly(context: Context, id: string): Promise<void> {
  return withTopic(context, id, async (open) => {
    await controlNow(open.client, open.topic, 'handOver', {})
    printTopic(context, currentView(open))
    context.out.note(
      `Found no terminal program for this agent, so open that session in that folder yourself. Once you have left it, send a prompt or run \`pharo-relay topic handover ${shortId(id)} --back\`.`,
    )
  })
}

function takeBack(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await controlNow(open.client, open.topic, 'takeBack', {})
    printTopic(context, currentView(open))
  })
}

function locate(client: RelayClient, { runner: name, agent, dir }: SessionPlace): SessionPlace {
  const runner = chooseRunner(client, name).id
  return { runner, agent, dir: locateDir(client, runner, dir) }
}

function rowOf({ id, title, updatedAt = '', topic = '' }: AgentSession): string[] {
  const at = Date.parse(updatedAt)
  return [oneLine(id), Number.isNaN(at) ? '' : ago(at), shortId(topic), oneLine(title)]
}
