import './capture.css'
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import type { Capture, Region } from '../../../shared/protocol/image.ts'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { EmptyState } from '../../ui/empty-state.tsx'
import { Failure } from '../../ui/failure.tsx'
import { RegionPicker } from './region-picker.tsx'

const useCapture = perTopic(() => ({
  taking: new AsyncAction<Capture>(),
  saving: new AsyncAction<void>(),
  region: signal<Region | undefined>(undefined),
}))

export function CaptureTab(): VNode {
  const { topic } = useOpenTopic()
  const { taking, region } = useCapture()
  const { imageBlocker } = useImage()
  const { busy, value: capture, error } = taking.state.value

  function take(): void {
    region.value = undefined
    void taking.run(() => topic.control('captureScreen', {}))
  }

  const button = (
    <ControlButton
      variant={capture ? 'secondary' : 'primary'}
      icon="camera"
      blocker={imageBlocker}
      busy={busy}
      onClick={take}
    >
      {capture ? 'Retake' : 'Capture the screen'}
    </ControlButton>
  )
  if (capture) return <CropView capture={capture} retake={button} />
  return (
    <div class="panel-section panel-scroll">
      <Failure error={error} />
      <EmptyState icon="camera" title="Show the agent" action={button}>
        Take a picture of the Pharo world, and send it whole or just a part.
      </EmptyState>
    </div>
  )
}

function CropView({ capture, retake }: { capture: Capture; retake: VNode }): VNode {
  const { topic } = useOpenTopic()
  const { saving, region } = useCapture()
  const { runnerBlocker } = useImage()
  const add = useAddToMessage()
  const { busy, error } = saving.state.value
  const chosen = region.value

  async function save(): Promise<void> {
    add(`@${await topic.control('saveScreenshot', { png: capture.png, region: chosen })}`)
  }

  return (
    <>
      <div class="panel-section panel-scroll">
        <RegionPicker capture={capture} region={region} />
        <p class="hint">
          {chosen
            ? `${chosen.width} × ${chosen.height} pixels. Tap the picture to take all of it.`
            : 'Drag over the picture to take only a part.'}
        </p>
        <Failure error={error} />
      </div>
      <div class="panel-actions">
        {retake}
        <ControlButton
          variant="primary"
          blocker={runnerBlocker}
          busy={busy}
          onClick={() => saving.run(save)}
        >
          {chosen ? 'Add the region' : 'Add the whole screen'}
        </ControlButton>
      </div>
    </>
  )
}
