import * as z from 'zod/mini'
import { parseJson } from '../../shared/support/text.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'

/** What is at the top of the view. It is not in pixels, since heights change with the layout. */
const Place = z.object({
  item: z.number(),
  /** How far down the item it is, from 0 to 1. */
  share: z.number(),
  /** The character's index in a long message. It counts from the end if the start is not loaded. */
  char: z.optional(z.number()),
  fromEnd: z.optional(z.boolean()),
})
type Place = z.infer<typeof Place>

export function savedPlace(topic: string): Place | undefined {
  return Place.safeParse(parseJson(readLocal(`place/${topic}`))).data
}

export function savePlace(topic: string, place: Place | undefined): void {
  writeLocal(`place/${topic}`, place ? JSON.stringify(place) : '')
}

export function placeIn(scroller: HTMLElement): Place | undefined {
  const { top } = scroller.getBoundingClientRect()
  const reachesView = (element: HTMLElement): boolean =>
    element.getBoundingClientRect().bottom > top
  function shareOf(element: HTMLElement): number {
    const box = element.getBoundingClientRect()
    return (top - box.top) / (box.height || 1)
  }

  const element = [...scroller.querySelectorAll<HTMLElement>('[data-item]')].find(reachesView)
  if (!element) return undefined
  const place = { item: Number(element.dataset.item), share: shareOf(element) }
  const parts = partsOf(element)
  const part = parts.find(({ box }) => reachesView(box))
  if (!part) return place
  const char = part.start + shareOf(part.box) * (part.end - part.start)
  const fromEnd = element.dataset.growsUp === 'true'
  return { ...place, fromEnd, char: fromEnd ? (parts.at(-1)?.end ?? 0) - char : char }
}

/** Where a place is on the screen now, given its item's element. */
export function topOf({ share, char, fromEnd }: Place, element: HTMLElement): number {
  const parts = partsOf(element)
  const last = parts.at(-1)
  if (!last || char === undefined) return pointIn(element, share)
  const at = fromEnd ? last.end - char : char
  const { box, start, end } = parts.find((part) => part.end > at) ?? last
  return pointIn(box, (at - start) / (end - start || 1))
}

function pointIn(element: HTMLElement, share: number): number {
  const { top, height } = element.getBoundingClientRect()
  return top + share * height
}

function partsOf(item: HTMLElement): { box: HTMLElement; start: number; end: number }[] {
  return [...item.querySelectorAll<HTMLElement>('[data-start]')].map((box) => ({
    box,
    start: Number(box.dataset.start),
    end: Number(box.dataset.end),
  }))
}
