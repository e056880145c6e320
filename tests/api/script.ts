// A user's script. The test compiles it against the built package, and runs it.
import { connect, orchestration, para, RunFailure, run, seq, startRun, task } from 'pharo-relay'

const says = (text: string) => `script:${JSON.stringify([{ say: text }])}`
const client = await connect()
const defaults = { agent: 'scripted' }

const verdicts: string[] = []
while (verdicts.at(-1) !== 'good') {
  const review = task('Review', says(verdicts.length === 0 ? 'poor' : 'good'))
  verdicts.push(await run(client, orchestration('review', [review], defaults)))
}

const drafts = para(['A', 'B'].map((title) => task(title, says(`draft ${title}`))))
const judge = task('Judge', { prompt: 'Pick one', approvals: 'ask' })
const hold = task('Hold', `script:${JSON.stringify([{ waitFor: 'gate' }])}`)
const plan = orchestration(
  'arena',
  [seq([hold], { dir: process.argv[2] }), drafts, judge],
  defaults,
)

const arena = await startRun(client, plan)
await new Promise<void>((resolve) => {
  arena.listen(({ title, topic }) => title === 'Hold' && topic && resolve())
})
await arena.cancel()
const stopped = await arena.result().catch((error) => error instanceof RunFailure && error.state)
await (await import('node:fs/promises')).writeFile(`${process.argv[2]}/gate`, '')
await arena.resume()

console.log(JSON.stringify({ verdicts, stopped, judged: await arena.result() }))
client.close()

export function misspelt() {
  // @ts-expect-error The package's types are real, and not `any`.
  return task('A', { promt: 'Hello' })
}
