import type { VNode } from 'preact'
import type { RunnerInfo, TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import { DEFAULT_IMAGE, imageNameOf } from '../../../shared/features/images/schema.ts'
import type { ImageInfo } from '../../../shared/protocol/image.ts'
import { imagesOf, useRunner } from '../../image/image-condition.ts'
import { choosableImages, nameWithState } from '../../runners/describe-image.ts'
import { NoRunner } from '../../runners/runner-field.tsx'
import type { TopicDialogProps } from '../../slots/feature.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { useControl } from '../../state/use-control.ts'
import { useIdleBlocker } from '../../state/use-idle-blocker.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { Form } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ImageCard } from './image-card.tsx'

export function ImagesDialog({ onClose }: { onClose(): void }): VNode {
  const runners = useClient().runners.value
  return (
    <Dialog title="Images" onClose={onClose}>
      <div class="stack">
        {runners.length === 0 && <NoRunner />}
        {runners.map((runner) => (
          <RunnerImages key={runner.id} runner={runner} named={runners.length > 1} />
        ))}
        <Notice tone="muted">
          To add one, run `pharo-relay image add` or `pharo-relay image new` on the runner's
          computer.
        </Notice>
      </div>
    </Dialog>
  )
}

function RunnerImages({ runner, named }: { runner: RunnerInfo; named: boolean }): VNode {
  const topics = useClient().allTopics.value
  const blocker = useRunnerBlocker(runner.id)
  const images = [...choosableImages(runner), ...imagesOf(runner).filter(({ own }) => own)]
  function titleOf({ name, own }: ImageInfo): string {
    const owner = own && topics.find(({ ownImage }) => ownImage === name)
    return owner ? `Copy for ${owner.title}` : name
  }
  return (
    <section class="stack" aria-label={runner.name}>
      {named && <strong class="truncate">{runner.name}</strong>}
      {blocker && <Notice tone="warning">{blocker}</Notice>}
      {images.map((image) => (
        <ImageCard key={image.name} runner={runner.id} title={titleOf(image)} image={image} />
      ))}
    </section>
  )
}

export function TopicImageDialog({ info, onClose }: TopicDialogProps): VNode {
  const { topic } = useOpenTopic()
  const blocker = useRunnerBlocker(info.runner)
  const name = imageNameOf(info)
  const runner = useRunner()
  const listed = imagesOf(runner ?? {}).find((each) => each.name === name)
  const desktop = { label: 'Open on the desktop', run: () => topic.control('openOnDesktop', {}) }
  return (
    <Dialog title="This topic's image" onClose={onClose}>
      <div class="stack">
        {blocker && <Notice tone="warning">{blocker}</Notice>}
        {info.ownImage ? (
          <ImageCard
            runner={info.runner}
            title={`Its own copy of ${info.image ?? DEFAULT_IMAGE}`}
            image={listed ?? { name, state: 'stopped', managed: true }}
            extra={desktop}
          />
        ) : listed ? (
          <ImageCard runner={info.runner} title={name} image={listed} />
        ) : (
          <Notice tone="warning">{`The runner has no image named ${name}.`}</Notice>
        )}
        {runner && !info.ownImage && <MoveForm info={info} runner={runner} />}
      </div>
    </Dialog>
  )
}

function MoveForm({ info, runner }: { info: TopicInfo; runner: RunnerInfo }): VNode | null {
  const control = useControl()
  const blocker = useIdleBlocker(info)
  const others = choosableImages(runner).filter(({ name }) => name !== imageNameOf(info))
  if (others.length === 0) return null
  return (
    <Form
      verb="Move the topic"
      blocker={blocker}
      action={(field) => control('setImage', { name: field('name') })}
    >
      <Field label="Another image">
        {(attributes) => (
          <select {...attributes} name="name">
            {others.map((image) => (
              <option key={image.name} value={image.name}>
                {nameWithState(image)}
              </option>
            ))}
          </select>
        )}
      </Field>
    </Form>
  )
}
