import type { StorageLimit, StorageUse, TopicSizes } from '../../shared/features/storage/schema.ts'
import type { MembershipFrame } from '../../shared/protocol/http.ts'
import type { OffloadedRead, SavedCopy, TopicSize } from '../../shared/protocol/offload.ts'
import type { ProblemData } from '../../shared/protocol/problem.ts'
import type { PushChange, PushState } from '../../shared/protocol/push.ts'
import type {
  Inventory,
  RunnerEntry,
  Tombstone,
  TopicPage,
  TopicRead,
  TransferVerdict,
  Written,
} from '../../shared/protocol/transfer.ts'
import type { SizedSummary } from '../../shared/protocol/workspace-frames.ts'

/** What every object must know after a rotation. Hearing it twice does no harm. */
export interface Eviction {
  readonly epoch: number
  readonly revoked: readonly string[]
}

/** What a Topic object offers the other objects. */
export interface TopicService extends Rpc.DurableObjectBranded {
  destroy(id: string): Promise<void>
  evict(eviction: Eviction, others: readonly string[]): Promise<void>
  /** Pages are streams of JSON, which the Worker passes on unread: it has only 10 ms of CPU. */
  read(read: TopicRead): ReadableStream
  writePage(id: string, json: ReadableStream | null): Promise<TransferVerdict>
  /** Null if the topic holds more than `maxChars`. */
  readWhole(maxChars: number): TopicPage[] | null
  writeWhole(id: string, pages: unknown): Written
  size(): TopicSize
  free(caller: string, saved: SavedCopy): void
}

/** What the Workspace object offers the other objects. */
export interface WorkspaceService extends Rpc.DurableObjectBranded {
  /** Also drops the devices' subscriptions to notifications. Returns the ids of all topics. */
  evict(eviction: Eviction): string[]
  /** Makes `evict` include a topic that may not exist yet. */
  expect(topic: string): void
  onlineDevices(): string[]
  tellDevice(device: string, frame: MembershipFrame): void
  report(summary: SizedSummary): Promise<void>
  forget(topic: string): Promise<void>
  pushState(device: string): Promise<PushState>
  /** These two return their refusal, as the Worker of 0.1.0 expects during an upgrade. */
  changePush(device: string, change: PushChange, contact: string): Promise<ProblemData | undefined>
  subscribedDevices(): string[]
  testPush(device: string): Promise<ProblemData | undefined>
  inventory(): Inventory
  adopt(entry: RunnerEntry | Tombstone): void
  storageUse(): Promise<StorageUse>
  topicSizes(): TopicSizes
  setStorageLimit(limit: StorageLimit): void
  measure(topic: string): Promise<void>
  /** Passes a read to the topic's runner, and gives the reply. */
  readOffloaded(topic: string, read: OffloadedRead): Promise<unknown>
}

export interface Env {
  readonly TOPIC: DurableObjectNamespace<TopicService>
  readonly WORKSPACE: DurableObjectNamespace<WorkspaceService>
  readonly DEVICES: DurableObjectNamespace
  readonly WORKSPACE_ID: string
  readonly PUSH_HOSTS?: string
  readonly RELAY_SECRET?: string
  /** Set on a relay that serves only its own machine. */
  readonly LOCAL_ONLY?: string
  /** The https origin of the user's own proxy, where one stands in front of such a relay. */
  readonly PUBLIC_URL?: string
  /** The web app's files. */
  readonly ASSETS: Fetcher
}

export function topicObject(env: Env, id: string): DurableObjectStub<TopicService> {
  return env.TOPIC.getByName(`${env.WORKSPACE_ID}/topic/${id}`)
}

export function workspaceObject(env: Env): DurableObjectStub<WorkspaceService> {
  return env.WORKSPACE.getByName(`${env.WORKSPACE_ID}/workspace`)
}
