import { setTimeout as sleep } from 'node:timers/promises'
import type { Viewer } from './contenders/contender.ts'

/** What agent.mjs can be asked to do. */
type Task =
  | { do: 'ask' }
  | { do: 'stream'; chunks: number; perSecond: number }
  | { do: 'tools'; count: number }

interface Sighting {
  /** The agent's stamps by name: when each was made, and when the viewer had it. */
  readonly stamps: { name: string; made: number; seen: number }[]
  tools: number
  lastToolAt: number
  allowedAt: number
}

/** No person answers sooner, and the request's writes have ended by then. */
const READING_MS = 40
const TURN_MS = 30_000

const now = () => Number(process.hrtime.bigint()) / 1e6

/** One turn with one approval. The three legs are in milliseconds. */
export async function askOnce(viewer: Viewer) {
  const { promptedAt, sightings } = await runTurn([viewer], { do: 'ask' })
  const [{ stamps, allowedAt }] = sightings
  const [request, prompt, answer] = ['request', 'prompt', 'answer'].map((wanted) => {
    const stamp = stamps.find(({ name }) => name === wanted)
    if (!stamp) throw new Error(`The viewer never saw the ${wanted}'s stamp.`)
    return stamp
  })
  return {
    prompt: prompt.made - promptedAt,
    request: request.seen - request.made,
    answer: answer.made - allowedAt,
  }
}

/** How long each chunk of one reply took from the agent to the viewer. */
export async function streamReply(viewer: Viewer, chunks: number) {
  const { sightings } = await runTurn([viewer], { do: 'stream', chunks, perSecond: 50 })
  const [{ stamps }] = sightings
  if (stamps.length !== chunks) throw new Error(`${stamps.length} of ${chunks} chunks arrived.`)
  return stamps.map(({ made, seen }) => seen - made)
}

/** From the prompt until the slowest viewer has the last call's result. */
export async function callTools(viewers: readonly Viewer[], count: number) {
  const { promptedAt, sightings } = await runTurn(viewers, { do: 'tools', count })
  const short = sightings.find(({ tools }) => tools !== count)
  if (short) throw new Error(`${short.tools} of ${count} tool calls arrived.`)
  return Math.max(...sightings.map(({ lastToolAt }) => lastToolAt)) - promptedAt
}

async function runTurn(viewers: readonly Viewer[], task: Task) {
  const watching = viewers.map(watchTurn)
  const promptedAt = now()
  viewers[0].prompt(JSON.stringify(task))
  return { promptedAt, sightings: await Promise.all(watching) }
}

function watchTurn(viewer: Viewer): Promise<Sighting> {
  const sighting: Sighting = { stamps: [], tools: 0, lastToolAt: 0, allowedAt: 0 }
  const noteStamps = (text: string) => {
    const seen = now()
    for (const [, name, made] of text.matchAll(/\[(\w+) ([\d.]+)\]/g)) {
      sighting.stamps.push({ name, made: Number(made), seen })
    }
  }
  return new Promise((resolve, reject) => {
    const patience = setTimeout(() => reject(new Error('A turn did not end.')), TURN_MS)
    viewer.listener = {
      text: noteStamps,
      async request(description, allow) {
        noteStamps(description)
        await sleep(READING_MS)
        sighting.allowedAt = now()
        allow()
      },
      toolFinished() {
        sighting.tools++
        sighting.lastToolAt = now()
      },
      turnEnded() {
        clearTimeout(patience)
        resolve(sighting)
      },
    }
  })
}
