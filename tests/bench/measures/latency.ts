import { figureOf, forEach, mapField, NO_HAPI, race, withContenders } from '../contenders/field.ts'
import { startFloor } from '../contenders/floor.ts'
import { atMost, type Measure } from '../figures.ts'
import { askOnce, streamReply } from '../workload.ts'

export { installHapi as installPeer } from '../contenders/hapi.ts'

const LEGS = { prompt: 'Prompt → agent', request: 'Request → viewer', answer: 'Answer → agent' }
const TWO_FRAMES_MS = 33
const FLUSHING = 'floor with flushes'

export const measure: Measure = (progress) =>
  withContenders(
    async (field) => {
      const viewers = await forEach(field, async (contender) => (await contender.open()).view())
      progress('prompts, requests and answers')
      const asked = await race(viewers, { rounds: 15, warmUps: 5 }, askOnce)
      progress('replies at 50 chunks a second')
      // Live text is not flushed.
      const { [FLUSHING]: _, ...streaming } = viewers
      const replies = await race(streaming, { rounds: 10, warmUps: 0 }, (viewer) =>
        streamReply(viewer, 16),
      )
      return [
        figureOf(
          'First chunk of a reply → viewer',
          mapField(replies, (all) => all.map(([first]) => first)),
          ({ ours, floor }) => atMost(ours.median / floor.median, 4, '× the floor'),
        ),
        figureOf(
          'Any later chunk, at 50 a second',
          mapField(replies, (all) => all.flatMap((chunks) => chunks.slice(1))),
          ({ ours }) => atMost(ours.p99, TWO_FRAMES_MS, ' ms at p99'),
        ),
        ...Object.entries(LEGS).map(([leg, name]) =>
          figureOf(
            name,
            mapField(asked, (turns) => turns.map((turn) => turn[leg])),
            ({ ours, HAPI }) => (HAPI ? atMost(ours.median / HAPI.median, 1, '× HAPI') : NO_HAPI),
          ),
        ),
      ]
    },
    { [FLUSHING]: () => startFloor({ flushes: true }) },
  )
