import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import type { TopicDraft } from '../../shared/protocol/commands.ts'
import { choosableImages, nameWithState } from '../runners/describe-image.ts'
import { Field } from '../ui/field.tsx'
import type { ReadField } from '../ui/use-submit.ts'
import type { Choices } from './last-choices.ts'

/** Which image a new topic gets. A runner of 0.1.0 has no choice to offer. */
export function ImageFields({ runner, last }: { runner: RunnerInfo; last: Choices }): VNode | null {
  const chosen = useSignal(last.image)
  const own = useSignal(last.ownImage ?? '')
  if (!runner.images) return null
  const images = choosableImages(runner)
  return (
    <>
      {images.some(({ name }) => name !== DEFAULT_IMAGE) && (
        <Field label="Image">
          {(control) => (
            <select
              {...control}
              name="image"
              value={(images.find(({ name }) => name === chosen.value) ?? images[0])?.name}
              onChange={(event) => (chosen.value = event.currentTarget.value)}
            >
              {images.map((image) => (
                <option key={image.name} value={image.name}>
                  {runner.online ? nameWithState(image) : image.name}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      <Field
        label="Own copy of the image"
        hint="In a copy the agent disturbs nobody. The runner must know a VM to start one."
      >
        {(control) => (
          <select
            {...control}
            name="ownImage"
            value={own.value}
            onChange={(event) => (own.value = event.currentTarget.value)}
          >
            <option value="">Only with a worktree</option>
            <option value="yes">Yes</option>
            <option value="no">No, share the image</option>
          </select>
        )}
      </Field>
    </>
  )
}

export function readImageFields(field: ReadField): Pick<TopicDraft, 'image' | 'ownImage'> {
  const own = field('ownImage')
  return { image: field('image') || undefined, ownImage: own ? own === 'yes' : undefined }
}
