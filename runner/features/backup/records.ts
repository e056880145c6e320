import * as z from 'zod/mini'
import { Identity } from '../../../shared/client/device/identity.ts'
import { Id } from '../../../shared/protocol/primitives.ts'
import { Inventory, TopicPage } from '../../../shared/protocol/transfer.ts'
import { Deployment } from '../../hosting/deployment.ts'

/** A relative path that cannot lead out of its folder on any system. */
const InnerPath = z
  .string()
  .check(z.refine((path) => path.split(/[\\/]/).every((name) => !/^\.{0,2}$/.test(name))))

export const Manifest = z.object({
  type: z.literal('manifest'),
  createdAt: z.number(),
  /** Holds the keys of every epoch. */
  identity: Identity,
  /** Whether the home served its own relay. */
  local: z.boolean(),
  deployment: z.optional(Deployment),
  /** The runner's root and the user's folder, from which a new machine derives its own root. */
  root: z.optional(z.string()),
  userDir: z.string(),
  /** The root with its links followed, as the runner's files name it. Absent from 0.1.0. */
  realRoot: z.optional(z.string()),
  runnerName: z.optional(z.string()),
  inventory: Inventory,
})
export type Manifest = z.infer<typeof Manifest>

/** A large file is several records, in order. */
export const FileRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('folder'), path: InnerPath }),
  z.object({ type: z.literal('file'), path: InnerPath, base64: z.string() }),
])
export type FileRecord = z.infer<typeof FileRecord>

/** A backup is each topic's pages, then the runner's files, then the manifest. */
export const BackupRecord = z.discriminatedUnion('type', [
  Manifest,
  z.object({ type: z.literal('page'), topic: Id, page: TopicPage }),
  FileRecord,
])
export type BackupRecord = z.infer<typeof BackupRecord>
