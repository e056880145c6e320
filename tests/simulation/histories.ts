import { Queue } from '../../worker/topic/queue.ts'
import type { Device } from './parties/device.ts'
import type { World } from './world.ts'

async function until({ timeline }: World, what: string, isDone: () => unknown) {
  await timeline.run(60_000, () => Boolean(isDone()))
  if (!isDone()) throw new Error(`The history never got to where ${what}`)
}

/** Cuts tabs off in a way that they notice. */
async function goOffline(world: World, ...tabs: Device[]) {
  for (const { network } of tabs) {
    for (const connection of network.connections) connection.cut()
    network.isUnplugged = true
  }
  await world.timeline.run(1_000)
}

async function comeBack(world: World, tab: Device) {
  tab.network.isUnplugged = false
  tab.client.probe()
  await until(world, 'the tab is online', () => tab.topics[0].state.peek().phase === 'online')
}

/** Delays all that a party sends. */
function holdUp({ timeline }: World, { network }, ms: number) {
  for (const { up } of network.connections) up.clearAt = timeline.now + ms
}

/** Sends a prompt that runs, while its sender gets no receipt and is then cut off. */
async function promptUnanswered(world: World, tab: Device, ...otherTabs: Device[]) {
  await goOffline(world, ...otherTabs)
  for (const { down } of tab.network.connections) down.isDead = true
  tab.prompt(tab.topics[0])
  const [record] = world.ledger.prompts.values()
  await until(world, 'the prompt runs', () => record.runs > 0)
  await goOffline(world, tab)
}

async function reload(world: World, tab: Device) {
  await world.timeline.run(200)
  tab.reload()
  await until(world, 'the tab is back', () => tab.client)
  await world.timeline.run(500)
}

/** Prompts until a turn waits for an answer, so that later prompts wait too. */
async function openApproval(world: World, tab: Device) {
  const [topic] = tab.topics
  while (!topic.head.peek().approvals?.length) {
    if (!topic.head.peek().card?.turn && topic.pending.peek().length === 0) tab.prompt(topic)
    await world.timeline.run(5_000)
  }
  await world.timeline.run(1_000)
  return topic.head.peek().approvals[0]
}

async function expectDecision(world: World, { title }, option: string) {
  await until(world, `${title} is decided`, () => world.ledger.decisions.has(title))
  const given = world.ledger.decisions.get(title)
  if (given !== option)
    world.timeline.violate('approval', `the agent got "${given}", not "${option}"`)
}

/**
 * Failures that were once found, written out step by step, since what a seed does shifts with each
 * change to the product. Here a seed sets only the delays. All the usual checks follow.
 */
export const HISTORIES: Record<string, (world: World, ...tabs: Device[]) => Promise<void>> = {
  async 'a queued prompt, and a reload offline'(world, phone) {
    await openApproval(world, phone)
    phone.prompt(phone.topics[0])
    await world.timeline.run(1_000)
    await goOffline(world, phone)
    await reload(world, phone)
  },

  async 'a prompt from a tab that is then closed'(world, _phone, laptop, secondTab) {
    await goOffline(world, laptop, secondTab)
    secondTab.prompt(secondTab.topics[0])
    await reload(world, secondTab)
    laptop.prompt(laptop.topics[0])
    laptop.network.isUnplugged = false
    await world.timeline.run(30_000)
  },

  async 'Allow offline, a reload, and Deny'(world, phone) {
    const approval = await openApproval(world, phone)
    await goOffline(world, phone)
    phone.answer(phone.topics[0], approval, 'yes')
    await reload(world, phone)
    phone.answer(phone.topics[0], approval, 'no')
    phone.network.isUnplugged = false
    await expectDecision(world, approval, 'no')
  },

  async 'Allow into a dead socket, and Deny in another tab'(world, _phone, laptop, secondTab) {
    const approval = await openApproval(world, laptop)
    for (const { network } of [laptop, secondTab]) network.partition(5_000)
    laptop.answer(laptop.topics[0], approval, 'yes')
    await world.timeline.run(500)
    secondTab.answer(secondTab.topics[0], approval, 'no')
    await expectDecision(world, approval, 'no')
  },

  async 'Allow and then Deny, while the runner is away'(world, phone) {
    const approval = await openApproval(world, phone)
    await goOffline(world, world.workstation)
    for (const option of ['yes', 'no']) {
      phone.answer(phone.topics[0], approval, option)
      await world.timeline.run(1_000)
    }
    world.workstation.network.isUnplugged = false
    await expectDecision(world, approval, 'no')
  },

  async 'a prompt taken back offline in another tab'(world, _phone, laptop, secondTab) {
    await goOffline(world, laptop, secondTab)
    laptop.prompt(laptop.topics[0])
    await world.timeline.run(500)
    secondTab.withdraw(secondTab.topics[0])
    await world.timeline.run(500)
    laptop.network.isUnplugged = false
    await world.timeline.run(30_000)
  },

  async 'a prompt that is handed over twice, while its sender is away'(world, phone) {
    const { timeline, ledger, relay, workstation } = world
    const [topic] = phone.topics
    const queue = new Queue(relay.topic(topic.id).storage)
    for (const { up } of workstation.network.connections) up.isDead = true
    phone.prompt(topic)
    const [record] = ledger.prompts.values()
    await until(world, 'the prompt runs', () => record.runs > 0)
    await goOffline(world, phone)
    workstation.life.end()
    await until(world, 'its start is saved', () => queue.settlement(record.id))
    holdUp(world, workstation, 2_000)
    await comeBack(world, phone)
    holdUp(world, phone, 4_000)
    const isRefused = () => topic.pending.peek().some(({ state }) => state === 'refused')
    await timeline.run(10_000, isRefused)
    if (isRefused()) timeline.violate('claim', `${record.text} ran, and is shown as refused`)
  },

  async 'a revoked browser with an unsent prompt pairs again'(world, phone, laptop, secondTab) {
    const { id } = laptop
    await goOffline(world, laptop, secondTab)
    laptop.prompt(laptop.topics[0])
    phone.revoke(laptop)
    await world.timeline.run(5_000)
    for (const tab of [laptop, secondTab]) tab.network.isUnplugged = false
    await until(world, 'the laptop knows', () => laptop.isRevoked)
    laptop.pairAgain(phone)
    await until(world, 'the laptop has paired', () => laptop.id !== id)
  },

  async 'a second tab pairs again, after the first has'(world, phone, laptop, secondTab) {
    const { id } = laptop
    phone.revoke(laptop)
    await until(world, 'both tabs know', () => laptop.isRevoked && secondTab.isRevoked)
    laptop.pairAgain(phone)
    await until(world, 'the laptop has paired', () => laptop.id !== id)
    await goOffline(world, laptop)
    laptop.prompt(laptop.topics[0])
    secondTab.pairAgain(phone)
    await until(world, 'the second tab has paired', () => secondTab.id !== id)
    await reload(world, laptop)
  },

  async 'a device is revoked while it asks after its prompt'(world, phone, laptop, secondTab) {
    await promptUnanswered(world, laptop, secondTab)
    await comeBack(world, laptop)
    holdUp(world, laptop, 4_000)
    phone.revoke(laptop)
    await until(world, 'the laptop knows', () => laptop.isRevoked)
  },

  async 'a device is revoked while it takes a prompt back'(world, phone, laptop, secondTab) {
    const [topic] = laptop.topics
    await promptUnanswered(world, laptop, secondTab)
    laptop.withdraw(topic)
    await comeBack(world, laptop)
    holdUp(world, laptop, 4_000)
    phone.revoke(laptop)
    await world.timeline.run(3_000)
    if (laptop.client.outbox.peek().length === 0)
      world.timeline.violate('claim', 'a prompt that ran counts as taken back')
  },

  async 'a prompt is taken back twice, too late'(world, phone) {
    const [topic] = phone.topics
    await promptUnanswered(world, phone)
    phone.withdraw(topic)
    await comeBack(world, phone)
    await until(world, 'the relay refuses', () => topic.pending.peek()[0]?.state !== 'withdrawing')
    phone.withdraw(topic)
  },

  async "a slow tab hears an old queue, after another tab's prompt"(
    world,
    phone,
    laptop,
    secondTab,
  ) {
    const { timeline } = world
    const slowDown = (ms: number) => {
      for (const { down } of laptop.network.connections) down.clearAt = timeline.now + ms
    }
    await openApproval(world, phone)
    slowDown(2_000)
    phone.prompt(phone.topics[0])
    await timeline.run(500)
    slowDown(10_000)
    secondTab.prompt(secondTab.topics[0])
    await timeline.run(2_000)
    laptop.wake()
    await timeline.run(1_000)
  },

  async 'a crash between two prompts, and then a new key'(world, phone, laptop) {
    await openApproval(world, laptop)
    const { stored } = world.ledger
    const before = stored.size
    phone.prompt(phone.topics[0])
    await until(world, 'the first is stored', () => stored.size > before)
    phone.prompt(phone.topics[0])
    await world.timeline.run(1)
    phone.life.end()
    await until(world, 'the phone is back', () => phone.client)
    phone.revoke(laptop)
    await world.timeline.run(5_000)
  },

  async "an answer replaces another tab's, known only from the relay"(
    world,
    _phone,
    laptop,
    secondTab,
  ) {
    const [topic] = laptop.topics
    const approval = await openApproval(world, laptop)
    await goOffline(world, world.workstation)
    await world.timeline.run(5_000)
    laptop.machine.storage.lag = 2_000
    secondTab.answer(secondTab.topics[0], approval, 'yes')
    await until(world, 'the laptop shows it', () => topic.waitingAnswers.peek().length > 0)
    laptop.answer(topic, approval, 'no')
    await world.timeline.run(3_000)
    world.workstation.network.isUnplugged = false
    await expectDecision(world, approval, 'no')
  },
}
