import type { EarlierTopic } from '../../../shared/features/adopt/index.ts'
import { DEFAULT_IMAGE } from '../../../shared/features/images/schema.ts'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { agentRunning, readCatalogue } from '../../agents/catalogue.ts'
import { defineFeature, type RunnerContext } from '../../core/feature.ts'
import { wake } from '../../image/images.ts'
import { resolveLinks } from '../../topics/directories.ts'
import { fillTopic } from './fill.ts'
import { isAtWork, readTopic, readTopics, type Summary } from './read.ts'

/** Brings topics over from an image that has pharo-agentic-browser loaded. */
export const adopt = defineFeature({
  name: 'adopt',
  start: (runner) => ({
    queries: { earlierTopics: () => listEarlierTopics(runner) },
    forTopic: (topic, binding) => ({
      controls: {
        adoptTopic: ({ id }) =>
          topic.whileIdle('adopt a topic', async () => {
            const { status, adopted, session } = topic.card()
            if (status !== 'initial' || adopted || session) {
              throw new Problem('conflict', 'This topic is in use already. Adopt into a new one.')
            }
            const contents = await readTopic((await binding.use()).ask, id)
            await fillTopic(topic, await describe(runner, contents), contents)
          }),
      },
    }),
  }),
})

async function listEarlierTopics(runner: RunnerContext): Promise<EarlierTopic[]> {
  const entry = runner.images.find(DEFAULT_IMAGE)
  if (entry) await wake(entry)
  if (!entry || !isAnswering(await entry.image.refresh())) {
    throw new Problem('offline', 'No image answers. Start Pharo with its interop server.')
  }
  const summaries = await readTopics(entry.image.ask)
  return Promise.all(summaries.map((summary) => describe(runner, summary)))
}

async function describe({ root }: RunnerContext, summary: Summary): Promise<EarlierTopic> {
  const { id, title, dir, command, patterns, matching, session } = summary
  return {
    id,
    title: excerpt(title, LIMITS.titleChars) || 'Untitled',
    // A path that cannot be used is refused when its topic is created, and must not stop the rest.
    dir: await resolveLinks(dir).catch(() => dir),
    // Pharo's patterns also ignore case and have `#`, so what ours would miss is added by name.
    packages: [...patterns, ...matching.filter((name) => !matchesAny(patterns, name))],
    agent: agentRunning(await readCatalogue(root), command)?.name,
    session: session || undefined,
    busy: isAtWork(summary),
  }
}
