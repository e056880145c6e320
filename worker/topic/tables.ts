/**
 * The Topic object's migrations; never edit one that has been released. Rows written are the free
 * plan's scarcest resource, so no table has a second index.
 */
export const TOPIC_TABLES = [
  `CREATE TABLE log (seq INTEGER PRIMARY KEY, body TEXT NOT NULL);
   CREATE TABLE head (key TEXT PRIMARY KEY, seq INTEGER NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE queue (
     place INTEGER PRIMARY KEY, id TEXT NOT NULL, lane TEXT NOT NULL, state TEXT NOT NULL,
     body TEXT NOT NULL
   );
   CREATE TABLE settled (id TEXT PRIMARY KEY, outcome TEXT) WITHOUT ROWID;
   CREATE TABLE parts (
     blob TEXT NOT NULL, part INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (blob, part)
   ) WITHOUT ROWID;`,
]

export const EMPTY_TOPIC_TABLES = `DELETE FROM log; DELETE FROM head; DELETE FROM queue;
  DELETE FROM settled; DELETE FROM parts;`
