import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { isUnread } from '../../../shared/client/workspace/attention.ts'
import { readPushOverSocket } from '../../../shared/features/notifications/client.ts'
import { openApprovals, openTopic } from '../../support/topics.ts'
import { AgentWork } from './agent-work.ts'
import type { Office } from './office.ts'

const HOUR_MS = 3_600_000
const DAY = { ms: 8 * HOUR_MS, turns: 300, toolCalls: 5_000 }
/** The turns that are run. They hold a whole number of everything that a day has. */
const TURNS = 12
export const TOPICS = 3
const ANSWER_AFTER_MS = 12_000

type Visit = <T>(act: (topic: TopicClient, page: RelayClient) => Promise<T>) => Promise<T>

export async function allow(topic: TopicClient) {
  const [approval] = await openApprovals(topic)
  await topic.answer(approval.id, 'allow').settled
}

/** What the page does once a turn's end has been on screen. */
export async function markRead(topic: TopicClient) {
  const { card } = topic.head.value
  if (isUnread(card)) await topic.control('markRead', { item: card.lastTurn.item })
}

/** What the page does when a topic comes on screen. */
async function show(page: RelayClient, topic: TopicClient) {
  page.setHidden(false)
  page.lookAt(topic.id)
  await page.query(topic.runner, 'gitStatus', { topic: topic.id })
  await markRead(topic)
}

function putAway(page: RelayClient) {
  page.setHidden(!process.env.COST_WATCHED)
  page.lookAt(undefined)
}

/** Runs a slice of a heavy day and then of an idle one, as docs/performance.md describes them. */
export async function liveDays(office: Office, progress: (doing: string) => void) {
  const { time } = office
  const laptop = await office.openPage(await office.pair('Laptop'))
  const tablet = await office.openPage(await office.pair('Tablet'))
  const phone = await office.pair('Phone')
  const firstVisit = await office.openPage(phone)
  await office.subscribe(firstVisit)
  await office.subscribe(tablet)
  firstVisit.close()
  putAway(tablet)
  const topics: TopicClient[] = []
  while (topics.length < TOPICS) {
    const title = `Topic ${topics.length}`
    const info = await laptop.createTopic({
      title,
      agent: 'puppet',
      dir: await office.newProject(),
    })
    topics.push(await openTopic(laptop, info))
    await openTopic(tablet, info)
  }

  /** The phone is taken out for one act, and connects afresh for it. */
  const byPhone =
    (address: TopicClient): Visit =>
    async (act) => {
      const page = await office.openPage(phone)
      await readPushOverSocket(page)
      const topic = await openTopic(page, address)
      await show(page, topic)
      const result = await act(topic, page)
      await time.settle()
      page.close()
      await time.settle()
      return result
    }

  let calls = 0
  async function runTurn(number: number) {
    const topic = topics[number % TOPICS]
    const isAtDesk = number % 2 === 0
    const visit: Visit = isAtDesk ? (act) => act(topic, laptop) : byPhone(topic)
    const approve = async () => {
      await time.settle()
      await time.pass(ANSWER_AFTER_MS)
      await visit(allow)
    }
    const nextAt = time.now + DAY.ms / DAY.turns
    if (isAtDesk) await show(laptop, topic)
    else putAway(laptop)
    const { agent, end } = await visit((open, page) => {
      page.typing(open.runner, { topic: open.id })
      return office.prompt(open)
    })
    const work = new AgentWork(agent, time)
    await work.stream('thought', 4_000)
    work.plan('in_progress')
    for (let call = 0; calls < ((number + 1) * DAY.toolCalls) / DAY.turns; call++) {
      calls++
      if (call % 2 === 1 && call < 16) await work.stream('agent', 1_500)
      await work.useTool({
        runsMs: calls % 4 === 0 ? 4_000 : 250,
        outputChars: calls % 10 === 5 ? 20_000 : 1_000,
        approve: calls % 10 === 0 ? approve : undefined,
      })
    }
    await writeFile(join(topic.head.value.card.dir, `${number}.txt`), 'changed')
    work.plan('completed')
    await work.stream('agent', 8_000)
    await end()
    await time.pass(nextAt - time.now)
    if (isAtDesk) await markRead(topic)
  }

  const heavy = await office.costOf(async () => {
    for (let number = 0; number < TURNS; number++) {
      progress(`turn ${number + 1} of ${TURNS}`)
      await runTurn(number)
    }
    // The last replies to the phone are read too.
    for (const topic of topics) await markRead(topic)
  })

  progress('an idle hour')
  await office.openPage(phone)
  // Until the runner has let its agents and its topics' sockets go.
  await time.pass(HOUR_MS)
  const idle = await office.costOf(() => time.pass(HOUR_MS))
  const reconnecting = await office.costOf(office.reconnectAll)
  return {
    heavy: { counts: heavy, times: DAY.turns / TURNS },
    idle: { counts: idle, times: 24 },
    reconnecting: { counts: reconnecting, times: 24 },
  }
}
