import { NEW_USE } from '../support/migrate.ts'

/** The Workspace object's migrations; never edit one that has been released. */
export const WORKSPACE_TABLES = [
  // A topic without a summary is a tombstone.
  `CREATE TABLE topics (
     id TEXT PRIMARY KEY, runner TEXT NOT NULL, version INTEGER NOT NULL, summary TEXT
   ) WITHOUT ROWID;
   CREATE TABLE runners (id TEXT PRIMARY KEY, card TEXT NOT NULL) WITHOUT ROWID;`,
  // The newest summaries and the notifications under way are in a `CombinedStore`.
  NEW_USE,
]
