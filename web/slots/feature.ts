import type { FunctionComponent, VNode } from 'preact'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import type { Item } from '../../shared/transcript/items.ts'
import type { PaletteAction } from '../palette/actions.ts'

/**
 * What a feature adds to the page. Every feature's index is fetched as the page starts, so it
 * should reach the rest of its code through `lazy` and `import()`.
 */
export interface WebFeature {
  /** Pages of its own. */
  readonly routes?: readonly Route[]
  readonly tabs?: readonly Tab[]
  /** Entries of the app's menu. The palette offers them too. */
  readonly appMenu?: readonly PaletteAction[]
  /** Actions that only the palette offers. */
  readonly commands?: readonly PaletteAction[]
  /** Entries of a topic's menu that open a dialog. The palette offers them too. */
  readonly topicDialogs?: readonly TopicDialogEntry[]
  readonly slots?: { readonly [Name in keyof SlotProps]?: FunctionComponent<SlotProps[Name]> }
  /** Loads the entries of a topic's menu that act at once. They are listed anew at each render. */
  loadTopicActions?(): Promise<TopicActions>
  /** Draws an item of the transcript in place of the core. */
  card?(item: Item): VNode | null
  /** Draws something below an item of the transcript. */
  footer?(item: Item): VNode | null
}

/** The places where features may draw, and the props that each place passes. */
export interface SlotProps {
  /** In the sidebar's top bar, before New topic. */
  barButtons: object
  aboveList: object
  belowList: object
  searchResults: { text: string }
  belowHeader: object
  aboveComposer: object
  belowComposer: object
  overTopic: object
}

export type Route = readonly [pattern: RegExp, page: (...params: string[]) => VNode]

/** A tab of a topic's panel. */
export interface Tab {
  /** The last part of the tab's address. */
  readonly name: string
  readonly label: string
  /** The label of the action that opens it from a menu or the palette. */
  readonly action: string
  /** Whether it works without an image. */
  readonly imageless?: boolean
  load(): Promise<FunctionComponent>
}

export type TopicActions = (client: RelayClient, topic: string) => PaletteAction[]

export interface TopicDialogProps {
  info: TopicInfo
  onClose(): void
}

/** It may call `useOpenTopic`. */
export type TopicDialog = FunctionComponent<TopicDialogProps>

export interface TopicDialogEntry {
  readonly label: string
  /** Its section of the menu. Without one, only the palette offers it. */
  readonly section?: 'change' | 'copy' | 'discard'
  load(): Promise<TopicDialog>
}
