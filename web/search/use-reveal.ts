import { signal } from '@preact/signals'
import type { RefObject } from 'preact'
import { useEffect, useLayoutEffect } from 'preact/hooks'
import { type Item, isText } from '../../shared/transcript/items.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { attempt, toast } from '../ui/toast.tsx'

/** The item that a search result leads to, until it has been shown. */
export const sought = signal<{ topic: string; item: number; loaded?: boolean } | undefined>(
  undefined,
)

/** Loads the sought item and scrolls to it. Returns its index while it must be rendered, else -1. */
export function useReveal(items: readonly Item[], scroller: RefObject<HTMLElement | null>): number {
  const { topic, following } = useOpenTopic()
  const target = sought.value?.topic === topic.id ? sought.value : undefined

  useEffect(() => {
    if (!target || target.loaded) return undefined
    const isWhole = (item: Item): boolean =>
      item.item === target.item && !(isText(item) && item.partial)
    const isCurrent = (): boolean => sought.peek() === target
    void attempt(async () => {
      await topic.ready()
      while (isCurrent() && topic.hasOlder.peek() && !topic.items.peek().some(isWhole))
        await topic.loadOlder()
      if (isCurrent()) sought.value = { ...target, loaded: true }
    })
    return () => {
      if (isCurrent()) sought.value = undefined
    }
  }, [topic, target])

  useLayoutEffect(() => {
    if (!target?.loaded) return
    sought.value = undefined
    scroller.current?.querySelector('[data-found]')?.removeAttribute('data-found')
    const element = scroller.current?.querySelector(`[data-item="${target.item}"]`)
    if (!element) return toast('That message is not in the transcript.')
    following.value = false
    element.setAttribute('data-found', '')
    element.scrollIntoView({ block: 'start' })
  }, [target])

  return target?.loaded ? items.findIndex(({ item }) => item === target.item) : -1
}
