import type { Head } from '../../protocol/head.ts'
import type { Item, ItemOf } from '../../transcript/items.ts'

export function isTurnEnd(item: Item): item is ItemOf<'turnEnd'> {
  return item.kind === 'turnEnd'
}

/** Why a topic cannot be forked at the exchange that `end` closes, if it cannot. */
export function forkObstacle({ card, forking }: Head, end: ItemOf<'turnEnd'>): string | undefined {
  const remedy = 'Copy the topic to start afresh with the same set-up.'
  if (!card || !forking?.reach || forking.agent !== card.agent) {
    return `This topic's agent has not said that it can fork a conversation. ${remedy}`
  }
  if (end.item < forking.since) {
    return `That exchange came before ${card.agent} started in this topic, or before a handover. Fork at a later one.`
  }
  if (forking.reach === 'any') return undefined
  const onlyLatest = `${card.agent} can fork only at its latest exchange.`
  if (card.turn) return `${onlyLatest} Wait for the turn under way, or cancel it.`
  return card.lastTurn?.id === end.turn ? undefined : `${onlyLatest} Fork there instead.`
}
