import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { places } from '../../shared/crypto/places.ts'
import { Outcome } from '../../shared/protocol/commands.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Transcript } from '../../shared/transcript/fold.ts'
import { isFinal, isSegment } from '../../shared/transcript/items.ts'
import { Log } from '../../worker/topic/log.ts'
import type { Relay } from './parties/relay.ts'
import type { World } from './world.ts'

/** Holds a world at rest to the delivery promises. `Connection` watches 4 and 5 as it goes. */
export async function checkPromises(world: World) {
  for (const topic of world.devices[0].topics) {
    const items = await checkLog(world, topic)
    await checkDevicesAgree(world, topic, items)
    checkPrompts(world, topic, items)
    checkTurns(world, items)
    checkApprovals(world, topic, items)
    await checkNothingUnseenRan(world, topic)
    await checkBodies(world, topic, items)
  }
  checkRevoked(world)
  checkVersions(world)
}

/** Reads the relay's own table, in which the fold cannot hide a repeat. */
async function checkLog({ timeline, relay, devices }: World, { id }: TopicClient) {
  const { keyring } = devices[0].client.membership
  const transcript = new Transcript()
  const seen = new Set()
  for (const { seq, body } of new Log(relay.topic(id).storage.sql).after(0)) {
    const entries = await keyring.open(places.row(id, seq), body, z.array(z.unknown()))
    for (const entry of entries) {
      const form = isSegment(entry) ? entry.offset : isFinal(entry)
      const key = `${entry.kind} ${entry.kind === 'turnEnd' ? entry.turn : entry.item} ${form}`
      if (seen.has(key)) timeline.violate('doubled', `row ${seq} repeats ${JSON.stringify(entry)}`)
      seen.add(key)
    }
    timeline.count('entries', entries.length)
    transcript.applyRow(seq, entries)
  }
  return transcript.items
}

async function checkDevicesAgree({ timeline, members }: World, first: TopicClient, items) {
  for (const { name, topics } of members) {
    const topic = topics.find(({ id }) => id === first.id)
    await topic.loadAll()
    const shown = topic.items.peek()
    if (JSON.stringify(shown.map(gist)) !== JSON.stringify(items.map(gist))) {
      const at = shown.findIndex((item, index) => gist(item) !== gist(items[index]))
      timeline.violate('disagree', `${name} shows ${gist(shown[at])} for ${gist(items.at(at))}`)
    }
    if (!isDeepStrictEqual(topic.head.peek(), first.head.peek())) {
      timeline.violate('disagree', `${name} has another head`)
    }
  }
}

const gist = (item) =>
  item &&
  `${item.kind} ${item.item} ${item.text ?? item.status ?? item.verdict?.reason} ${isFinal(item)}`

/** A device whose pairing overlaps another's revocation is removed with that one. */
function isRemoved(relay: Relay, device: string) {
  const { roster } = relay.hosts.get('main/devices').storage.kv.get('data')
  return !roster.members.some(({ id }) => id === device)
}

function checkPrompts({ timeline, ledger, relay, devices }: World, topic: TopicClient, items) {
  const started = items.filter(({ kind }) => kind === 'human').map(({ turn }) => turn)
  const latest = new Map<string, number>()
  for (const record of ledger.prompts.values()) {
    if (record.topic !== topic.id) continue
    const { id, text, sender, device, runs, replaces } = record
    const place = started.indexOf(id)
    timeline.count('prompts')
    if (runs > 1) timeline.violate('doubled', `${text} ran ${runs} times`)
    if (place !== started.lastIndexOf(id)) timeline.violate('doubled', `${text} is shown twice`)
    // After one tab has paired again, the other is still the revoked device until it reloads.
    const tab =
      devices.find((each) => each.id === device) ?? devices.find(({ name }) => name === sender)
    const { pending } = tab.topics.find((each) => each.id === topic.id)
    const refusal = pending.peek().find((each) => each.id === id)?.reason
    if (place < 0) {
      // After a revocation, a topic's creation waits for its sender to seal it again.
      const wasTooEarly = ledger.outcasts.size > 0 && refusal?.includes('not set up')
      const isRightlyRefused = refusal && (replaces || wasTooEarly)
      const isExcused = record.contested || isRightlyRefused || isRemoved(relay, device)
      if (runs > 0 || (ledger.stored.has(id) && !isExcused))
        timeline.violate('lost', `${text} has vanished`)
      continue
    }
    if (refusal && runs > 0) timeline.violate('claim', `${text} ran, and is shown as refused`)
    if (record.withdrawn) timeline.violate('claim', `${text} was withdrawn, and ran`)
    if (started.includes(replaces))
      timeline.violate('claim', `${text} ran, and what it replaced too`)
    // A prompt that waits for a new seal is passed by others.
    if (record.jumps || ledger.outcasts.size > 0) continue
    if (place < latest.get(sender)) timeline.violate('order', `${text} overtook an earlier prompt`)
    latest.set(sender, place)
  }
}

/** Every turn ends once, and holds what its agent said: all of it, unless a crash cut it short. */
function checkTurns({ timeline, ledger }: World, items) {
  let record
  let shown = ''
  for (const item of items) {
    if (!isFinal(item)) timeline.violate('stuck', `${gist(item)} is still open`)
    if (item.kind === 'agent') shown += item.text
    if (item.kind === 'human') {
      if (record) timeline.violate('lost', `the turn of ${record.text} has no end`)
      record = ledger.prompts.get(item.turn)
      shown = ''
    }
    if (item.kind !== 'turnEnd') continue
    timeline.count(`turns ${item.reason}`)
    if (record?.id !== item.turn) {
      timeline.violate('doubled', `the turn of ${ledger.prompts.get(item.turn).text} ends twice`)
    } else if (
      item.reason === 'interrupted' ? !record.said.startsWith(shown) : record.said !== shown
    ) {
      timeline.violate('lost', `the agent said "${record.said}", and the log has "${shown}"`)
    } else if (item.reason === 'done' && record.runs === 0) {
      timeline.violate('lost', `${record.text} is done, and never ran`)
    }
    record = undefined
  }
  if (record) timeline.violate('lost', `the turn of ${record.text} has no end`)
}

function checkApprovals({ timeline, ledger }: World, topic: TopicClient, items) {
  for (const { approval, verdict = {} } of items.filter(({ kind }) => kind === 'approval')) {
    const { title } = approval
    const answers = ledger.answers.filter(
      (answer) => answer.topic === topic.id && answer.approval.title === title,
    )
    const isShown = ({ option, sender }) =>
      option === verdict.option?.id && sender === verdict.by?.name
    const winners = answers.filter(({ won }) => won)
    const decision = ledger.decisions.get(title)
    timeline.count('approvals')
    if (winners.length > 1) timeline.violate('doubled', `${title} took ${winners.length} answers`)
    if (!winners.every(isShown)) timeline.violate('approval', `${title} hides the answer that won`)
    if (verdict.reason === 'answered' && !answers.some(isShown)) {
      timeline.violate('approval', `${title} shows an answer that nobody gave`)
    }
    if (decision !== undefined && decision !== verdict.option?.id) {
      const shown = verdict.option?.id ?? verdict.reason
      timeline.violate('approval', `the agent got "${decision}" for ${title}, shown as "${shown}"`)
    }
  }
}

/** With `checkPrompts`, which finds the lost ones: what runs is what was last shown as waiting. */
async function checkNothingUnseenRan(
  { timeline, ledger, relay, devices }: World,
  topic: TopicClient,
) {
  const { keyring } = devices[0].client.membership
  const settled = relay
    .topic(topic.id)
    .storage.sql.exec('SELECT * FROM settled WHERE outcome NOTNULL')
  for (const { id, outcome } of settled.filter(({ id }) => ledger.unseen.has(id))) {
    const { problem } = await keyring.open(places.outcome(topic.id, id), outcome, Outcome)
    const what = ledger.prompts.get(id)?.text ?? `the answer ${id.slice(0, 4)}`
    if (!problem) timeline.violate('unseen', `${what} ran, though ${ledger.unseen.get(id)} hid it`)
  }
}

async function checkBodies({ timeline, ledger }: World, topic: TopicClient, items) {
  for (const { title, content } of items.filter(({ status }) => status === 'completed')) {
    const [{ body }] = content
    if (body.text.length > LIMITS.inlineChars) timeline.violate('unbounded', `${title} is inline`)
    if ((await topic.readBody(body)) !== ledger.outputs.get(title)) {
      timeline.violate('lost', `the output of ${title} is not whole`)
    }
  }
}

function checkRevoked({ timeline, relay, devices }: World) {
  for (const { id, name, isRevoked, topics } of devices) {
    const isOut = isRemoved(relay, id)
    if (isOut) timeline.count('fault: device revoked')
    if (isOut !== isRevoked) timeline.violate('revoked', `${name} is wrong about being revoked`)
    if (isOut && topics.some(({ state }) => state.peek().phase === 'online')) {
      timeline.violate('revoked', `${name} still has a topic's socket`)
    }
  }
}

function checkVersions({ timeline, relay, workstation, devices }: World) {
  const versions = [
    ...[...relay.hosts.values()].map(({ name, storage: { kv } }) => [
      name,
      kv.get('version') ?? kv.get('data')?.roster.version,
    ]),
    ...[...workstation.disk.files].map(([name, { bytes }]) => [
      `journal ${name}`,
      JSON.parse(bytes.subarray(0, bytes.indexOf('\n'))).version,
    ]),
    ...devices.map(({ name, machine }) => [
      name,
      JSON.parse(machine.storage.values.get('identity')).version,
    ]),
  ]
  for (const [name, version] of versions) {
    if (!(version >= 1)) timeline.violate('version', `${name} carries no version`)
  }
}
