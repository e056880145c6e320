// The built-in agent runs in a process of its own and talks to the image directly. A topic's image
// may stop, move to another port or be exchanged, so the agent asks the runner before each use.
import { connect, type Socket } from 'node:net'
import { text } from 'node:stream/consumers'
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { parseJson } from '../../shared/support/text.ts'

/** Holds an `ImageRoute`, as JSON. */
export const IMAGE_ROUTE_VARIABLE = 'PHARO_RELAY_IMAGE_ROUTE'

/** The runner's private socket, and the secret that selects the topic. */
export const ImageRoute = z.object({ address: z.string(), secret: z.string() })
export type ImageRoute = z.infer<typeof ImageRoute>

const Answer = z.object({ url: z.optional(z.string()), problem: z.optional(z.string()) })

/** The runner's side. */
export async function answerLocation(
  socket: Socket,
  find: () => Promise<string | undefined>,
): Promise<void> {
  const answer = await find().then(
    (url) => ({ url }),
    (error) => ({ problem: messageOf(error) }),
  )
  socket.resume().write(JSON.stringify(answer))
}

/** The URL of the topic's image, once that is running. Undefined where `--pharo` is none. */
export async function locateImage(
  { address, secret }: ImageRoute,
  signal: AbortSignal,
): Promise<string | undefined> {
  const socket = connect({ path: address, signal })
  socket.write(secret)
  const answer = Answer.safeParse(parseJson(await text(socket).catch(() => ''))).data
  signal.throwIfAborted()
  if (answer && answer.problem === undefined) return answer.url
  throw new Problem('offline', answer?.problem ?? 'The runner did not say where the image is.')
}
