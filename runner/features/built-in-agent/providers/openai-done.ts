import * as z from 'zod/mini'

const Done = z.object({
  type: z.literal('response.done'),
  response: z.looseObject({ status: z.literal('completed') }),
})

/** An account's server may end a reply with `response.done`, which the library does not know. */
export function withUsualEnd(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init)
    const body = response.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(eachLine(renameDone))
      .pipeThrough(new TextEncoderStream())
    return new Response(body, response)
  }
}

function renameDone(line: string): string {
  if (!line.startsWith('data:') || !line.includes('"response.done"')) return line
  const done = Done.safeParse(JSON.parse(line.slice('data:'.length))).data
  return done ? `data: ${JSON.stringify({ ...done, type: 'response.completed' })}` : line
}

/** An unterminated last line is an incomplete event, and is dropped. */
function eachLine(change: (line: string) => string): TransformStream<string, string> {
  let rest = ''
  return new TransformStream({
    transform(chunk, controller) {
      const lines = chunk.split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      controller.enqueue(lines.map((line) => `${change(line)}\n`).join(''))
    },
  })
}
