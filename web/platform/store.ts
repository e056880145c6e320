import type { Store } from '../../shared/client/platform.ts'
import { Problem } from '../../shared/protocol/problem.ts'

const DATABASE = 'pharo-relay'
const VALUES = 'values'

/** Step n brings the database from version n to n + 1. Only ever append. */
const MIGRATIONS: ((database: IDBDatabase) => void)[] = [
  (database) => database.createObjectStore(VALUES),
]

/** The client's store, in IndexedDB. `cutOff` is called when the browser closes it, as a wipe does. */
export function browserStore(cutOff?: () => void): Store {
  let connection: Promise<IDBDatabase> | undefined
  const forget = (): void => {
    connection = undefined
  }

  async function transact<T>(
    mode: IDBTransactionMode,
    act: (values: IDBObjectStore) => IDBRequest<T>,
  ): Promise<T> {
    try {
      connection ??= connect(forget, cutOff)
      const transaction = (await connection).transaction(VALUES, mode, { durability: 'strict' })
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

function connect(closed: () => void, cutOff?: () => void): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, MIGRATIONS.length)
    request.onupgradeneeded = ({ oldVersion }) => {
      for (const migrate of MIGRATIONS.slice(oldVersion)) migrate(request.result)
    }
    request.onerror = () => reject(request.error)
    request.onsuccess = () => {
      const database = request.result
      database.onclose = () => {
        closed()
        cutOff?.()
      }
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
