import { pathToFileURL } from 'node:url'
import { formatPathMention } from '../../../shared/features/files/mentions.ts'
import { whatDiffers } from '../../../shared/protocol/describe-mismatch.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { type Differing, mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import {
  findMentions,
  formatMention,
  formatRef,
  type Mention,
} from '../../../shared/smalltalk/mentions.ts'
import type { PromptBlock } from '../../agents/types.ts'
import { defineFeature } from '../../core/feature.ts'
import { completeCode, MAX_COMPLETIONS } from '../../image/library/complete.ts'
import { folderLibrary } from '../../image/library/folder-library.ts'
import { type FoundSource, findSource } from '../../image/library/library.ts'
import { sourceDirOf } from '../../image/library/source-folder.ts'
import { fromImageOrFiles } from '../../image/library/topic-libraries.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { completePath, resourceAt, splitPathMentions } from '../files/index.ts'
import { type Comparison, differencesNow, topicCodeOf } from '../results/index.ts'
import type { ScreenshotFolder } from '../screenshots/index.ts'
import { screenshots } from '../screenshots/index.ts'
import type { TopicSync } from '../sync/index.ts'
import { classOfKey, sync } from '../sync/index.ts'

const MAX_MENTIONS = 50

type AnyMention = Mention | { readonly type: 'path'; readonly path: string }

interface Resolved {
  readonly block: Exclude<PromptBlock, { type: 'text' }>
  /** A warning for the agent and the user, if the image and the files may differ on it. */
  readonly caveat?: string
}

/** Sends the agent what a prompt mentions, and completes mentions as they are typed. */
export const mentions = defineFeature({
  name: 'mentions',
  needs: { screenshots, sync },
  start: (_, { screenshots, sync }) => ({
    forTopic: (topic, binding) => mentionFeature(sync.partsOf(topic, binding), screenshots),
  }),
})

function mentionFeature(parts: TopicSync, screenshots: ScreenshotFolder): TopicFeature {
  const { topic, binding } = parts

  async function pictureNamed(name: string): Promise<Resolved> {
    const found = await screenshots.read(name)
    if (!found) throw new Error("It is not in the root's screenshots folder.")
    const uri = pathToFileURL(found.path).href
    const base64 = found.png.toString('base64')
    return { block: { type: 'image', uri, mimeType: 'image/png', base64 } }
  }

  async function sourceOf(ref: CodeRef, comparison?: Comparison): Promise<Resolved> {
    const dir = await topic.directory()
    const found = await fromImageOrFiles(binding, dir, (library) => findSource(library, ref))
    if (!found) {
      throw new Error(
        binding.find()
          ? "It is neither in the image nor in the topic's Tonel files. Check its spelling and case."
          : "The topic's image is not answering, and it is not in the topic's Tonel files.",
      )
    }
    const { differences = [], unknown } = comparison ?? {}
    if (unknown !== undefined) {
      const caveat = `It is not known whether ${formatMention(ref)} is the same in the topic's files. ${unknown}`
      return { block: resourceOf(found), caveat }
    }
    if (differences.length === 0) return { block: resourceOf(found) }
    const inFiles = await findSource(await folderLibrary(await sourceDirOf(dir)), ref)
    return choose(found, inFiles, differences)
  }

  /** With no image, the files' source is sent, and there is nothing to compare it with. */
  async function compare(signal: AbortSignal): Promise<Comparison> {
    const code = binding.find() && (await topicCodeOf(parts).catch(() => undefined))
    if (!code) return { differences: [] }
    return differencesNow(code, signal).then(
      (differences) => ({ differences }),
      (error) => ({ differences: [], unknown: messageOf(error) }),
    )
  }

  /** Paths are taken out first, or `@README.md` would also name a class. */
  async function mentionsIn(text: string): Promise<AnyMention[]> {
    const { paths, rest } = splitPathMentions(await topic.directory(), text)
    return [...findMentions(rest), ...paths.map((path) => ({ type: 'path' as const, path }))]
  }

  async function resolve(mention: AnyMention, comparison?: Comparison): Promise<Resolved> {
    if (mention.type === 'code') return sourceOf(mention.ref, comparison)
    if (mention.type === 'screenshot') return pictureNamed(mention.name)
    return { block: await resourceAt(await topic.directory(), mention.path) }
  }

  return {
    async beforeTurn({ text, blocks, signal }) {
      const mentions = await mentionsIn(text)
      const warn = (message: string): void => postNotice(topic.recorder, 'warning', message)
      if (mentions.length > MAX_MENTIONS) warn(`Only the first ${MAX_MENTIONS} mentions were sent.`)
      const sent = new Set<string>()
      let comparison: Comparison | undefined
      for (const mention of mentions.slice(0, MAX_MENTIONS)) {
        if (mention.type === 'code') comparison ??= await compare(signal)
        signal.throwIfAborted()
        try {
          const { block, caveat } = await resolve(mention, comparison)
          // Two mentions can lead to one inherited method.
          if (sent.has(block.uri)) continue
          sent.add(block.uri)
          blocks.push(block)
          if (!caveat) continue
          blocks.push({ type: 'text', text: caveat })
          warn(caveat)
        } catch (error) {
          warn(`${nameOf(mention)} was not sent to the agent. ${messageOf(error)}`)
        }
      }
    },

    queries: {
      async completeMention({ typed, files }) {
        const dir = await topic.directory()
        const code = await fromImageOrFiles(binding, dir, async (library) => {
          const mentions = await completeCode(library, typed)
          return mentions.length > 0 ? mentions : undefined
        })
        const pictures = (await screenshots.names()).map((name) => `@${name}`)
        const all = [...(code ?? []), ...pictures.filter((mention) => mention.startsWith(typed))]
        const paths = files && !typed.includes('>') ? await completePath(dir, typed) : []
        return [...all.slice(0, MAX_COMPLETIONS), ...paths]
      },
    },
  }
}

function nameOf(mention: AnyMention): string {
  if (mention.type === 'code') return formatMention(mention.ref)
  return mention.type === 'path' ? formatPathMention(mention.path) : `@${mention.name}`
}

/** Picks the files' source, unless every difference is newer in the image. */
function choose(
  found: FoundSource,
  inFiles: FoundSource | undefined,
  all: readonly Differing[],
): Resolved {
  const names = [found, inFiles ?? found].map(({ ref }) => formatRef(ref))
  const isClass = found.ref.selector === undefined
  const differences = all.filter(({ name }) => names.includes(isClass ? classOfKey(name) : name))
  const mismatch = mismatchOf(differences)
  if (!mismatch) return { block: resourceOf(found) }
  const chosen = differences.every(({ cause }) => cause === 'image') ? found : (inFiles ?? found)
  const [from, other] = chosen === inFiles ? ['files', 'image differs'] : ['image', 'files differ']
  const caveat = [
    `${formatMention(chosen.ref)} is sent from the ${from}, and the ${other}.`,
    ...whatDiffers(mismatch),
  ]
  return { block: resourceOf(chosen), caveat: caveat.join(' ') }
}

function resourceOf({ ref, tonel }: FoundSource): Resolved['block'] {
  return { type: 'resource', uri: uriOf(ref), text: tonel }
}

/** Avoids the interop server's address, which an agent could use to bypass the sync. */
function uriOf({ className, classSide, selector }: CodeRef): string {
  const steps = [className, classSide ? 'class' : undefined, selector]
  return `pharo:///${steps.flatMap((step) => (step ? encodeURIComponent(step) : [])).join('/')}`
}
