import { type ReadonlySignal, signal } from '@preact/signals'
import type { WebFeature } from './feature.ts'

const features = signal<readonly WebFeature[]>([])

/** Empty at first, so that the list and a transcript paint without waiting for any feature. */
export const loadedFeatures: ReadonlySignal<readonly WebFeature[]> = features

export async function loadFeatures(): Promise<void> {
  features.value = (await import('../features/index.ts')).WEB_FEATURES
}
