const KiB = 1024
const MiB = 1024 * KiB

/** Each has a row in docs/limits.md. */
export const LIMITS = {
  topics: 5000,
  titleChars: 200,
  /** A command's JSON before sealing; in effect, the longest prompt. */
  commandBytes: 512 * KiB,
  /** Any one sealed body that the relay stores, which keeps a row under its 2 MB. */
  sealedChars: 1536 * KiB,
  /** A query's answer, which passes through without being stored. */
  resultChars: 16 * MiB,
  /** The longest frame that a client has cause to send: a query's answer. */
  frameChars: 17 * MiB,
  /** What a device's socket may send within `burstMs`. */
  burstFrames: 20_000,
  burstMs: 10_000,
  openQueries: 1000,
  /** A device gives up on a query after this long. */
  queryMs: 60_000,
  queuedCommands: 100,
  queuedChars: 8 * MiB,
  /** A page holds whole batches up to this size, and always at least one. */
  pageChars: 96 * KiB,
  /** A new reader's first page is smaller, so that the first screens show sooner. */
  firstPageChars: 32 * KiB,
  /** Longer bodies keep a preview in the log and go whole into a blob. */
  inlineChars: 8 * KiB,
  partBytes: 256 * KiB,
  blobParts: 256,
  /**
   * A reader acknowledges after this much, and is dropped once `unreadChars` are unacknowledged.
   */
  ackChars: 128 * KiB,
  unreadChars: 8 * MiB,
  invitationMs: 10 * 60_000,
} as const
