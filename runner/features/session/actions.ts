import type { Offer, PickerName } from '../../../shared/protocol/session.ts'
import type { Context } from '../../cli/action.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { oneLine } from '../../cli/terminal/text.ts'

export function pickerAction(
  picker: PickerName,
): (context: Context, name: string, choice?: string) => Promise<void> {
  return (context, name, choice) =>
    withTopic(context, name, async (open) => {
      const { out } = context
      if (choice === undefined)
        return list(
          out,
          picker,
          await new LiveOutput(out.json).during('Asking the agent…', offerOf(open)),
        )
      const { current, choices = [] } =
        (await control(open, 'pick', { picker, choice }))[picker] ?? {}
      const chosen = choices.find(({ id }) => id === current) ?? {
        id: current,
        name: current ?? choice,
      }
      out.result({ ...chosen, current: true }, `The ${picker} is now ${oneLine(chosen.name)}.`)
    })
}

/** What an agent offers is known only once it has run. */
async function offerOf(open: ConnectedTopic): Promise<Offer> {
  const { offer } = open.topic.head.peek()
  return offer && Object.keys(offer).length > 0 ? offer : control(open, 'connect', {})
}

function list(out: Output, picker: PickerName, offer: Offer): void {
  const { current, choices = [] } = offer[picker] ?? {}
  const rows = choices.map(({ id, name, description = '' }) => [
    id === current ? out.paint.green('●') : ' ',
    oneLine(id),
    oneLine(name),
    out.paint.dim(oneLine(description)),
  ])
  const values = choices.map((choice) => ({ ...choice, current: choice.id === current }))
  if (rows.length > 0) out.results(values, table(rows))
  else if (!out.json) out.note(`This topic's agent offers no choice of ${picker}.`)
}
