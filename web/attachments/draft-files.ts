import { computed, type ReadonlySignal, signal } from '@preact/signals'
import * as z from 'zod/mini'
import { freeName } from '../../shared/attachments/file-names.ts'
import { namedIn, tokenOf } from '../../shared/attachments/tokens.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { Attachment } from '../../shared/protocol/attachment.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { parseJson } from '../../shared/support/text.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'
import type { Draft } from '../state/draft.ts'

/** A file in a draft. It has `attachment` once uploaded, `error` if that failed, else neither. */
export interface DraftFile {
  readonly name: string
  readonly attachment?: Attachment
  readonly error?: string
  readonly progress?: number
}

const Stored = z.array(z.object({ name: z.string(), attachment: z.optional(Attachment) }))

const INTERRUPTED = 'The upload was interrupted. Remove it, and attach the file again.'

/** The files of a draft. Those that are uploaded survive a reload with it. */
export class DraftFiles {
  readonly #topic: TopicClient
  readonly #draft: Draft
  readonly #key: string
  /** A file is kept after its token is deleted from the text, so that undo brings it back. */
  readonly #files = signal<readonly DraftFile[]>([])
  readonly #uploads = new Map<string, AbortController>()

  /** The files whose tokens are in the draft. */
  readonly named: ReadonlySignal<readonly DraftFile[]> = computed(() =>
    namedIn(this.#draft.text.value, this.#files.value),
  )

  constructor(topic: TopicClient, draft: Draft) {
    this.#topic = topic
    this.#draft = draft
    this.#key = `draft-files/${topic.id}`
    const stored = Stored.safeParse(parseJson(readLocal(this.#key))).data ?? []
    this.#files.value = stored.map((file) =>
      file.attachment ? file : { ...file, error: INTERRUPTED },
    )
  }

  async add(file: File, maxTextBytes: number | undefined): Promise<void> {
    const name = freeName(file.name, this.named.peek())
    this.#forget(name)
    const upload = new AbortController()
    const { signal } = upload
    const show = (state: Omit<DraftFile, 'name'>): void => {
      if (signal.aborted) return
      this.#set(this.#files.peek().map((each) => (each.name === name ? { name, ...state } : each)))
    }
    this.#uploads.set(name, upload)
    this.#set([...this.#files.peek(), { name }])
    this.#draft.insertWord(tokenOf({ name }))
    try {
      const onProgress = (progress: number): void => show({ progress })
      show({
        attachment: await this.#topic.attach(name, file, { maxTextBytes, onProgress, signal }),
      })
    } catch (error) {
      show({ error: messageOf(error) })
    }
  }

  remove(file: DraftFile): void {
    const token = tokenOf(file)
    this.#forget(file.name)
    this.#draft.set(this.#draft.text.peek().replaceAll(`${token} `, '').replaceAll(token, ''))
  }

  /** Throws unless every file that the draft names is uploaded. */
  ready(): Attachment[] {
    return this.named.peek().map(({ name, attachment, error }) => {
      if (attachment) return attachment
      const state = error ? 'was not uploaded. Remove it' : 'is still uploading. Wait for it'
      throw new Problem('conflict', `${name} ${state}, then send again.`)
    })
  }

  clear(): void {
    for (const { name } of this.#files.peek()) this.#forget(name)
  }

  /** Stops the uploads. The stored files are kept for the next page that shows this draft. */
  stopUploads(): void {
    for (const upload of this.#uploads.values()) upload.abort()
  }

  #forget(name: string): void {
    this.#uploads.get(name)?.abort()
    this.#uploads.delete(name)
    this.#set(this.#files.peek().filter((file) => file.name !== name))
  }

  #set(files: readonly DraftFile[]): void {
    this.#files.value = files
    writeLocal(this.#key, files.length > 0 ? JSON.stringify(files) : '')
  }
}
