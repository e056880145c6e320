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

  // Reaches this site's other tabs and its service worker.
  const channel = new BroadcastChannel(DATABASE)

  async function transact<T>(
    mode: IDBTransactionMode,
    act: (values: IDBObjectStore) => IDBRequest<T>,
    andThen?: (values: IDBObjectStore, result: T) => void,
  ): Promise<T> {
    try {
      connection ??= connect(events)
      const transaction = (await connection).transaction(VALUES, mode, { durability: 'strict' })
      hasOpened = true
      const request = act(transaction.objectStore(VALUES))
      if (andThen) {
        request.onsuccess = () => {
          andThen(transaction.objectStore(VALUES), request.result)
          transaction.commit()
        }
      } else {
        // An automatic commit waits for the page, so a reload could lose the write.
        transaction.commit()
      }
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
    async set(key, value) {
      await transact('readwrite', (values) => values.put(value, key))
      channel.postMessage(key)
    },
    async delete(key) {
      await transact('readwrite', (values) => values.delete(key))
      channel.postMessage(key)
    },
    values: (prefix) =>
      transact('readonly', (values) => values.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))),
    shared: {
      async update(key, change) {
        let changed: unknown
        const write = (values: IDBObjectStore, value: unknown): void => {
          if (value === undefined) return
          changed = change(value)
          values.put(changed, key)
        }
        await transact('readwrite', (values) => values.get(key), write)
        if (changed !== undefined) channel.postMessage(key)
        return changed
      },
      watch(changed) {
        const listener = ({ data }: MessageEvent<string>): void => changed(data)
        channel.addEventListener('message', listener)
        return () => channel.removeEventListener('message', listener)
      },
      lock: async (name, work) => navigator.locks.request(name, work),
    },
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
