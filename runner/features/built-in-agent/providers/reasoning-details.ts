// OpenRouter streams a model's signed or encrypted reasoning as `reasoning_details`, and wants it
// back on the same message. Gemini refuses a call's result without it.
import type { MetadataExtractor } from '@ai-sdk/openai-compatible'
import type { SharedV3ProviderMetadata } from '@ai-sdk/provider'
import * as z from 'zod/mini'

const Detail = z.record(z.string(), z.json())
type Detail = z.infer<typeof Detail>

const WithDetails = z.object({ reasoning_details: z.array(Detail) })
const Chunk = z.object({ choices: z.array(z.object({ delta: WithDetails })) })

/** The field in which each kind of detail streams its text. Encrypted ones come whole. */
const STREAMED: Readonly<Record<string, string>> = {
  'reasoning.text': 'text',
  'reasoning.summary': 'summary',
}

/** Gives the details at a reply's end, in the form in which the library adds them to a message. */
export const reasoningDetails: MetadataExtractor = {
  // Every request is streamed.
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: Detail[] = []
    return {
      processChunk(chunk) {
        const pieces = Chunk.safeParse(chunk).data?.choices[0]?.delta.reasoning_details ?? []
        for (const piece of pieces) append(details, piece)
      },
      buildMetadata: () =>
        details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
    }
  },
}

export function detailsIn(metadata: SharedV3ProviderMetadata | undefined): Detail[] {
  return WithDetails.safeParse(metadata?.openaiCompatible).data?.reasoning_details ?? []
}

/** A signature covers a whole block and comes with its last piece, so the pieces are joined. */
function append(details: Detail[], piece: Detail): void {
  const last = details.at(-1)
  const field = STREAMED[String(piece.type)]
  if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) {
    details.push(piece)
    return
  }
  const text = `${last[field] ?? ''}${piece[field] ?? ''}`
  const given = Object.entries(piece).filter(([, value]) => value !== null)
  Object.assign(last, Object.fromEntries(given), { [field]: text })
}
