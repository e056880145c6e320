import { onTestFinished, vi } from 'vitest'
import { Notifier } from '../../../worker/features/notifications/notifier.ts'
import { CombinedStore } from '../../../worker/workspace/combined-store.ts'
import { Inbox } from '../../support/push-service.ts'

const HOST = 'push.test'

function memoryKv() {
  const values = new Map()
  return {
    get: (key) => structuredClone(values.get(key)),
    put: (key, value) => values.set(key, structuredClone(value)),
    delete: (key) => values.delete(key),
    list: ({ prefix }) => structuredClone([...values].filter(([key]) => key.startsWith(prefix))),
  }
}

/** The Workspace's notifier under a clock that a test moves. Nothing leaves the process. */
export function startNotifier() {
  const kv = memoryKv()
  const inboxes = new Map<string, Inbox>()
  const topic = { id: 't', runner: 'r', status: 'working', alerts: { standing: [], answered: [] } }
  const world = { online: true, lastSeen: (): number | undefined => undefined }
  const scene = {
    topics: () => [topic],
    isOnline: () => world.online,
    lastSeen: () => world.lastSeen(),
  }
  /** A new one each time, as after hibernation. */
  const notifier = () =>
    new Notifier(kv, new CombinedStore({ kv, transactionSync: (work) => work() }), scene, HOST)

  vi.useFakeTimers({ toFake: ['Date'] })
  vi.stubGlobal('fetch', async (url, { headers, body }) => {
    return new Response(null, inboxes.get(url).take(headers, Buffer.from(body)))
  })
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals())

  return {
    notifier,
    topic,
    world,
    async subscribe(device = 'phone') {
      const { publicKey } = await notifier().state(device)
      const inbox = new Inbox(`https://${HOST}/${inboxes.size}`, publicKey)
      inboxes.set(inbox.subscription.endpoint, inbox)
      await notifier().change(device, { subscription: inbox.subscription }, 'https://relay.test')
      return inbox
    },
    /** The topic's alerts become those of these kinds. */
    stand(...kinds: string[]) {
      const before = topic.alerts
      topic.alerts = { standing: kinds.map((id) => ({ id, kind: id, body: '' })), answered: [] }
      notifier().alerts.compare(topic.id, before, topic.alerts)
    },
    /** Moves the clock, and rings each alarm on the way. */
    async pass(seconds: number) {
      const end = Date.now() + seconds * 1000
      while (notifier().dueAt <= end) {
        vi.setSystemTime(Math.max(Date.now(), notifier().dueAt))
        await notifier().runDue()
      }
      vi.setSystemTime(end)
    },
  }
}

export const kindsIn = ({ messages }: Inbox) =>
  messages.map((message) => (message.type === 'alert' ? message.alert.kind : message.type))
