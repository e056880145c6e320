import type { Page } from 'playwright-core'

export interface BrowserData {
  version: number
  stores: Record<string, [key: string, value: unknown][]>
  local: Record<string, string>
}

export function readBrowserData(page: Page): Promise<BrowserData> {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result)
        request.onerror = () => reject(request.error)
      })
    const database = await done(indexedDB.open('pharo-relay'))
    const stores = {}
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name)
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(done))
      stores[name] = keys.map((key, index) => [key, values[index]])
    }
    database.close()
    return { version: database.version, stores, local: { ...localStorage } }
  })
}

export function writeBrowserData(page: Page, data: BrowserData) {
  return page.evaluate(({ version, stores, local }) => {
    for (const [key, value] of Object.entries(local)) localStorage.setItem(key, value)
    const request = indexedDB.open('pharo-relay', version)
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name)
        for (const [key, value] of records) store.put(value, key)
      }
    }
    return new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result.close())
      request.onerror = () => reject(request.error)
    })
  }, data)
}
