import type { Cable, Direction } from './cable.ts'
import type { Dice } from './dice.ts'
import type { Person } from './person.ts'
import type { Rig } from './rig.ts'

interface Scene {
  readonly rig: Rig
  readonly people: readonly Person[]
  readonly dice: Dice
}

/** Losing only what comes down loses acknowledgements. */
const LOSSES: Direction[][] = [[], ['up'], ['down'], ['down'], ['up', 'down']]

const cut = (cable: Cable, dice: Dice) => cable.cut(dice.pick(LOSSES), dice.below(400))

export const FAULTS = {
  'runner killed': ({ rig }: Scene) => rig.killRunner(),
  'workerd killed': ({ rig }: Scene) => rig.killWorkerd(),
  'serve killed': ({ rig }: Scene) => rig.killServe(),
  'agent killed': ({ rig, dice }: Scene) => {
    const which = dice.below(1000)
    return rig.killAgent((pids) => pids[which % pids.length])
  },
  "runner's link cut": ({ rig, dice }: Scene) => cut(rig.runnerCable, dice),
  "device's link cut": async ({ people, dice }: Scene) => {
    const person = dice.pick(people)
    await cut(person.cable, dice)
    if (dice.oneIn(2)) await person.open()
  },
}
export type Fault = keyof typeof FAULTS

const ROUND: Fault[] = [
  'runner killed',
  'workerd killed',
  'agent killed',
  "runner's link cut",
  "device's link cut",
  'serve killed',
  'runner killed',
  'agent killed',
  "runner's link cut",
  "device's link cut",
]

export function schedule(count: number, dice: Dice) {
  return dice.shuffled(Array.from({ length: count }, (_, index) => ROUND[index % ROUND.length]))
}
