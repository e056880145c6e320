import { setTimeout as sleep } from 'node:timers/promises'
import type { Cable, Direction } from './cable.ts'
import type { Dice } from './dice.ts'
import { DEEDS, type Deed } from './images/developer.ts'
import type { Team } from './images/team.ts'
import type { Person } from './person.ts'
import type { Rig } from './rig.ts'

interface Scene {
  readonly rig: Rig
  readonly people: readonly Person[]
  readonly team: Team
  readonly dice: Dice
}

/** Losing only what comes down loses acknowledgements. */
const LOSSES: Direction[][] = [[], ['up'], ['down'], ['down'], ['up', 'down']]

const cut = (cable: Cable, dice: Dice) => cable.cut(dice.pick(LOSSES), dice.below(400))

const killRunnerIn =
  (...deeds: Deed[]) =>
  async ({ rig, team, dice }: Scene) => {
    await team.inTheMiddleOf(dice.pick(deeds))
    await rig.killRunner()
  }

export const FAULTS = {
  'runner killed': ({ rig }: Scene) => rig.killRunner(),
  'runner killed in a sync': killRunnerIn('import', 'export', 'turn'),
  'runner killed as an image starts': killRunnerIn('start'),
  'runner killed as an image stops': killRunnerIn('stop'),
  'runner killed as an image is copied': killRunnerIn('copy'),
  'runner killed as an image is deleted': killRunnerIn('delete'),
  'runner killed as an image recovers': async ({ rig, dice }: Scene) => {
    await rig.killVm()
    await sleep(dice.below(1_000))
    await rig.killRunner()
  },
  'image killed': async ({ rig, team, dice }: Scene) => {
    const deed = dice.pick(DEEDS.filter((each) => each !== 'delete'))
    const { imageFile } = await team.inTheMiddleOf(deed)
    await rig.killVm(deed === 'copy' ? rig.sharedImageFile : imageFile)
  },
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

/** A run of ten faults has the first ten. */
const ROUND: Fault[] = [
  'runner killed in a sync',
  'workerd killed',
  'agent killed',
  "runner's link cut",
  "device's link cut",
  'serve killed',
  'runner killed as an image is copied',
  'image killed',
  'runner killed as an image starts',
  'runner killed as an image stops',
  'runner killed',
  'runner killed as an image is deleted',
  'runner killed as an image recovers',
  'image killed',
  'image killed',
  'agent killed',
  "runner's link cut",
  "device's link cut",
  "runner's link cut",
  "device's link cut",
]

export function schedule(count: number, dice: Dice) {
  return dice.shuffled(Array.from({ length: count }, (_, index) => ROUND[index % ROUND.length]))
}
