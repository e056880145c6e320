import { computed } from '@preact/signals-core'
import { DEFAULT_IMAGE, type ImageAction } from '../../../shared/features/images/schema.ts'
import { RUNNER_TOPIC } from '../../../shared/protocol/kinds.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import { type ImageEntry, infoOf, wake } from '../../image/images.ts'
import { answerLocation, IMAGE_ROUTE_VARIABLE } from '../../image/locate.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { type McpApi, mcp } from '../mcp/index.ts'
import { sync } from '../sync/index.ts'
import { OwnImages, ownImageFeature, takeNews } from './own.ts'

/** Shows devices the runner's images, and lets them start, stop and save each by its name. */
export const images = defineFeature({
  name: 'images',
  needs: { mcp, sync },
  // Whether a new topic gets an image of its own depends on whether it has a worktree.
  after: ['worktrees'],
  start(runner, { mcp, sync }) {
    const { images, reloadImages } = runner
    const ownImages = new OwnImages(runner)
    const infos = computed(() => images.all.value.map(infoOf))

    /** Reloads first, since `image add` may have run a moment ago. */
    async function named(name: string): Promise<ImageEntry> {
      await reloadImages()
      return images.get(name)
    }

    async function checkChoice(name: string | undefined): Promise<void> {
      if (name === undefined || !(await named(name)).own) return
      throw new Problem('invalid', `${name} is another topic's own image. Choose another.`)
    }

    return {
      card: computed(() => ({
        // There can be a stopped one for every topic, and the card must stay small.
        images: infos.value.filter(({ own, state }) => !own || state !== 'stopped'),
      })),
      queries: { images: () => reloadImages().then(() => infos.peek()) },
      async checkDraft({ image, ownImage }) {
        await checkChoice(image)
        if (ownImage) await ownImages.check(image)
      },
      hidden: {
        kind: RUNNER_TOPIC,
        forTopic: () => ({
          controls: {
            async controlImage({ name, action }) {
              await perform(await named(name), action)
              // An own image has a new entry once it has been copied.
              return infoOf(images.get(name))
            },
          },
        }),
      },
      forTopic(topic, binding) {
        mcp.setNews(topic, () => takeNews(topic))
        return [
          choiceFeature(topic, binding, checkChoice),
          awakeFeature(topic, binding),
          ownImageFeature(sync.partsOf(topic, binding), ownImages, runner),
          locationFeature(binding, mcp),
        ]
      },
      close: ownImages.close,
    }
  },
})

async function perform(entry: ImageEntry, action: ImageAction): Promise<void> {
  const { name, image, vm, own } = entry
  if (vm || own) {
    // An image that is not running may first have to be made. Until then it has no VM.
    const starts = action === 'start' || (action === 'restart' && !vm?.state.peek().url)
    return starts ? wake(entry) : vm?.[action]()
  }
  if (action === 'save') return image.save()
  const remedy = 'Do that in Pharo, or add its file with `pharo-relay image add --path`.'
  throw new Problem('invalid', `${name} is attached, so the runner cannot ${action} it. ${remedy}`)
}

function choiceFeature(
  topic: TopicContext,
  binding: ImageBinding,
  checkChoice: (name: string | undefined) => Promise<void>,
): TopicFeature {
  return {
    // A draft that was made while the runner was offline has not been checked.
    created: ({ image }) => checkChoice(image),
    controls: {
      setImage: ({ name }, by) =>
        topic.whileIdle('change the image', async () => {
          if (topic.card().ownImage) {
            const remedy = 'Make a new topic on the other image.'
            throw new Problem('conflict', `This topic works in an image of its own. ${remedy}`)
          }
          await checkChoice(name)
          if (name === binding.entry.name) return
          // Questions about exports were about the old image's code.
          topic.approvals.closeAll('cancelled')
          binding.choose({ image: name === DEFAULT_IMAGE ? undefined : name })
          postNotice(topic.recorder, 'info', `${by.name} moved the topic to the image ${name}.`)
        }),
    },
  }
}

/** Has a managed image running from the start of each turn to its end. */
function awakeFeature({ recorder }: TopicContext, binding: ImageBinding): TopicFeature {
  let release: (() => void) | undefined
  function letGo(): void {
    release?.()
    release = undefined
  }
  return {
    async beforeTurn({ signal }) {
      release = binding.entry.vm?.hold()
      // The agent can still work on the files, as it does while an attached image is closed.
      await binding.wake(signal).catch((error) => {
        if (signal.aborted) return
        postNotice(recorder, 'warning', `The topic's image did not start. ${messageOf(error)}`)
      })
      // A copy that had yet to be made had no VM to hold.
      if (!signal.aborted) release ??= binding.entry.vm?.hold()
    },
    turnEnded: letGo,
    stop: letGo,
  }
}

/** Tells the built-in agent where the topic's image is. */
function locationFeature(binding: ImageBinding, { sockets }: McpApi): TopicFeature {
  const stopped = new AbortController()
  let secret: string | undefined
  return {
    async builtInAgentEnv() {
      secret ??= sockets.addRoute(
        (socket) => answerLocation(socket, () => binding.locate()),
        stopped.signal,
      )
      return {
        [IMAGE_ROUTE_VARIABLE]: JSON.stringify({ address: await sockets.address(), secret }),
      }
    },
    stop: () => stopped.abort(),
  }
}
