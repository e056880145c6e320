import './images.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { controlImage } from '../../../shared/features/images/client.ts'
import type { ImageAction } from '../../../shared/features/images/schema.ts'
import { type ImageInfo, isAnswering } from '../../../shared/protocol/image.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { toneOf } from '../../image/image-condition.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useClient } from '../../state/session.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Facts } from '../../ui/facts.tsx'
import { Failure } from '../../ui/failure.tsx'
import { toast } from '../../ui/toast.tsx'

const STATES: Record<ImageInfo['state'], string> = {
  running: 'Running',
  restarted: 'Running',
  frozen: 'Frozen',
  gone: 'Not running',
  stopped: 'Stopped',
  waiting: 'Waiting for another to stop',
  starting: 'Starting',
  stopping: 'Stopping',
  failed: 'Failed',
}

const LABELS: Record<ImageAction, string> = {
  start: 'Start',
  save: 'Save',
  restart: 'Restart',
  stop: 'Save and stop',
}

interface CardAction {
  readonly label: string
  run(): Promise<unknown>
}

interface Props {
  runner: string
  title: string
  image: Omit<ImageInfo, 'status'> & Partial<Pick<ImageInfo, 'status'>>
  extra?: CardAction
}

/** One image, with its state and what can be done to it now. */
export function ImageCard({ runner, title, image, extra }: Props): VNode {
  const client = useClient()
  const blocker = useRunnerBlocker(runner)
  const running = useSignal<string | undefined>(undefined)
  const error = useSignal('')
  const { name, state, managed, path, url, status, problem } = image

  const actions = actionsFor(image).map((action) => ({
    label: LABELS[action],
    async run() {
      await controlImage(client, { runner, name }, action)
      // Every other action shows in the state.
      if (action === 'save') toast(`Saved ${title}`)
    },
  }))

  async function press({ label, run }: CardAction): Promise<void> {
    running.value = label
    error.value = ''
    await run().catch((cause) => (error.value = messageOf(cause)))
    if (running.value === label) running.value = undefined
  }

  const facts: [string, string | undefined][] = [
    ['Started by', managed ? 'The runner' : 'You'],
    ['Version', status?.version],
    ['File', path],
    ['Address', url],
  ]
  const buttons: CardAction[] = extra ? [...actions, extra] : actions
  return (
    <article class="card image-card" aria-label={title}>
      <div class="image-heading">
        <h3 class="truncate">{title}</h3>
        <span class="dot" data-tone={blocker ? 'muted' : toneOf(state)} />
        <span role="status">{blocker ? 'Unknown' : STATES[state]}</span>
      </div>
      <Facts facts={facts.filter((fact): fact is [string, string] => Boolean(fact[1]))} />
      <Failure error={error.value || problem} />
      {buttons.length > 0 && (
        <div class="image-actions">
          {buttons.map((action) => (
            <ControlButton
              key={action.label}
              blocker={blocker}
              busy={running.value === action.label}
              onClick={() => press(action)}
            >
              {action.label}
            </ControlButton>
          ))}
        </div>
      )}
    </article>
  )
}

function actionsFor(image: Props['image']): ImageAction[] {
  const { state, managed } = image
  if (isAnswering(image)) return managed ? ['save', 'restart', 'stop'] : ['save']
  if (!managed) return []
  if (state === 'stopped' || state === 'failed') return ['start']
  return state === 'frozen' || state === 'gone' ? ['restart'] : []
}
