import { WEB_FEATURES } from '../features/index.ts'
import type { Tab } from './feature.ts'

export const TABS: readonly Tab[] = WEB_FEATURES.flatMap(({ tabs = [] }) => tabs)
