import { computed } from '@preact/signals-core'

type Truthy<T> = Exclude<T, undefined | null | false>

/**
 * Resolves with the first value of `read` that is not undefined, null or false, running it again
 * whenever a signal that it reads changes. Rejects if `read` throws or `signal` aborts.
 */
export async function until<T>(read: () => T, signal?: AbortSignal): Promise<Truthy<T>> {
  signal?.throwIfAborted()
  const attempt = computed(() => {
    try {
      return { value: read() }
    } catch (error) {
      return { error }
    }
  })
  let stop = (): void => {}
  try {
    return await new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason)
      signal?.addEventListener('abort', abort)
      const unsubscribe = attempt.subscribe((result) => {
        if ('error' in result) reject(result.error)
        else if (isTruthy(result.value)) resolve(result.value)
      })
      stop = () => {
        unsubscribe()
        signal?.removeEventListener('abort', abort)
      }
    })
  } finally {
    stop()
  }
}

function isTruthy<T>(value: T): value is Truthy<T> {
  return value !== undefined && value !== null && value !== false
}
