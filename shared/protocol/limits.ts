const KiB = 1024
const MiB = 1024 * KiB

export const LIMITS = {
  titleChars: 200,
  /** A command's JSON before sealing; in effect, the longest prompt. */
  commandBytes: 512 * KiB,
  /** Any one sealed body that the relay stores, which keeps a row under its 2 MB. */
  sealedChars: 1536 * KiB,
  /** A query's answer, which passes through without being stored. */
  resultChars: 16 * MiB,
  queuedCommands: 100,
  queuedChars: 8 * MiB,
  /** A page holds whole batches up to this size, and always at least one. */
  pageChars: 96 * KiB,
  /** Longer bodies keep a preview in the log and go whole into a blob. */
  inlineChars: 8 * KiB,
  partBytes: 256 * KiB,
  blobParts: 256,
  /** A reader acknowledges after this much, and is dropped when it owes `unreadChars`. */
  ackChars: 128 * KiB,
  unreadChars: 8 * MiB,
  invitationMs: 10 * 60_000,
} as const
