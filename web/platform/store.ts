import type { Store } from '../../shared/client/platform/platform.ts'
import { Problem } from '../../shared/protocol/problem.ts'

const DATABASE = 'pharo-relay'
const VALUES = 'values'
const REOPEN_MS = 1000

interface ConnectionEvents {
  created(): void
  closed(): void
}

/** Step n brings the database from version n to n + 1. Only ever append. */
const MIGRATIONS: ((database: IDBDatabase) => void)[] = [
  (database) => database.createObjectStore(VALUES),
]

/** The client's store, in IndexedDB. `wiped` is called if the browser clears it under the page. */
export function browserStore(wiped?: () => void): Store {
  let connection: Promise<IDBDatabase> | undefined
  const forget = (): void => {
    connection = undefined
  }
  let hasOpened = false
  const events: ConnectionEvents = {
    created: () => hasOpened && wiped?.(),
    closed() {
      forget()
      // Safari also closes a database that it has not cleared. Only opening it again tells.
      const reopen = (): Promise<unknown> => transact('readonly', (values) => values.count())
      setTimeout(() => reopen().catch(() => {}), REOPEN_MS)
    },
  }

  async function transact<T>(
    mode: IDBTransactionMode,
    act: (values: IDBObjectStore) => IDBRequest<T>,
  ): Promise<T> {
    try {
      connection ??= connect(events)
      const transaction = (await connection).transaction(VALUES, mode, { durability: 'strict' })
      hasOpened = true
      const request = act(transaction.objectStore(VALUES))
      // Left to commit by itself, a write waits for the page, and is lost if that reloads first.
      transaction.commit()
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result)
        transaction.onabort = () => reject(transaction.error)
      })
    } catch (cause) {
      forget()
      throw explain(cause)
    }
  }

  return {
    get: (key) => transact('readonly', (values) => values.get(key)),
    set: async (key, value) => void (await transact('readwrite', (all) => all.put(value, key))),
    delete: (key) => transact('readwrite', (values) => values.delete(key)),
    values: (prefix) =>
      transact('readonly', (values) => values.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))),
  }
}

function connect({ created, closed }: ConnectionEvents): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, MIGRATIONS.length)
    request.onupgradeneeded = ({ oldVersion }) => {
      if (oldVersion === 0) created()
      for (const migrate of MIGRATIONS.slice(oldVersion)) migrate(request.result)
    }
    request.onerror = () => reject(request.error)
    request.onsuccess = () => {
      const database = request.result
      database.onclose = closed
      // An open connection would block a newer app's migration in another tab.
      database.onversionchange = () => {
        database.close()
        closed()
      }
      resolve(database)
    }
  })
}

function explain(cause: unknown): Problem {
  if (cause instanceof DOMException && cause.name === 'VersionError') {
    return new Problem('version', 'A newer pharo-relay wrote this data. Reload to update.')
  }
  const message = 'This browser will not store data. Allow site data, or free some space.'
  return new Problem('storage', message, { cause })
}
