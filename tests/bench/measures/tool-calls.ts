import { figureOf, forEach, NO_HAPI, race, withContenders } from '../contenders/field.ts'
import { atLeast, type Figure, type Measure } from '../figures.ts'
import { callTools } from '../workload.ts'

export { installHapi as installPeer } from '../contenders/hapi.ts'

export const measure: Measure = (progress) =>
  withContenders(async (field) => {
    const audiences = await forEach(field, async (contender) => {
      const conversation = await contender.open()
      return { conversation, viewers: [await conversation.view()] }
    })
    const figures: Figure[] = []
    for (const size of [1, 10]) {
      const name = `2,000 tool calls, ${size === 1 ? '1 viewer' : `slowest of ${size} viewers`}`
      progress(name)
      await forEach(audiences, async ({ conversation, viewers }) => {
        while (viewers.length < size) viewers.push(await conversation.view())
      })
      const plan = { rounds: 3, warmUps: size === 1 ? 1 : 0 }
      const times = await race(audiences, plan, ({ viewers }) => callTools(viewers, 2000))
      figures.push(
        figureOf(name, times, ({ ours, HAPI }) =>
          HAPI ? atLeast(HAPI.median / ours.median, 5, '× faster than HAPI') : NO_HAPI,
        ),
      )
    }
    return figures
  })
