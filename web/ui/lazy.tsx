import { signal } from '@preact/signals'
import type { FunctionComponent } from 'preact'

/**
 * A component whose code is fetched at its first use, or with `preload` at once, without holding up
 * the first paint. `Fallback` stands in until it is there.
 */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  Fallback: FunctionComponent<Props>,
  { preload = false } = {},
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined)
  let loading: Promise<unknown> | undefined
  function fetchCode(): void {
    loading ??= load().then(
      (component) => (loaded.value = component),
      () => (loading = undefined),
    )
  }
  if (preload) fetchCode()
  return (props) => {
    fetchCode()
    const Component = loaded.value ?? Fallback
    return <Component {...props} />
  }
}
