import { signal } from '@preact/signals'
import type { FunctionComponent } from 'preact'

/** A component whose code is fetched at its first use. `Fallback` stands in until it is there. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  Fallback: FunctionComponent<Props>,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined)
  let loading: Promise<unknown> | undefined
  return (props) => {
    loading ??= load().then(
      (component) => (loaded.value = component),
      () => (loading = undefined),
    )
    const Component = loaded.value ?? Fallback
    return <Component {...props} />
  }
}
