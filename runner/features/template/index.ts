import { cp, mkdir, readdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { defineFeature } from '../../core/feature.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { PHARO_GUIDE } from './guide.ts'
import { FEATURE_SKILL, SKILL_FILES } from './skill.ts'

const TEMPLATE_FOLDER = 'topic-template'
const GUIDE_FILES = ['CLAUDE.md', 'AGENTS.md']
/** File managers add these to folders that otherwise are empty. */
const METADATA_FILES = new Set(['.DS_Store', 'Thumbs.db', 'desktop.ini'])

/** Topics made at the same moment must not copy a template that is half written. */
const seeding = new Serial()

/** Copies the root's template into each directory that a topic makes under the root. */
export const template = defineFeature({
  name: 'template',
  start: ({ root }) => ({ forTopic: () => templateFeature(root) }),
})

export function templateFeature(root: string): TopicFeature {
  return {
    async directoryChosen(dir, created) {
      if (!created || !isInside(await resolveLinks(root), dir)) return
      const template = await resolveLinks(join(root, TEMPLATE_FOLDER))
      if (isInside(template, dir)) return
      try {
        await seeding.run(() => seedIfEmpty(template))
        // Links stay as written, so that one from CLAUDE.md to AGENTS.md points within the copy.
        await cp(template, dir, { recursive: true, force: false, verbatimSymlinks: true })
      } catch (cause) {
        const remedy = 'Check that it is a folder whose files you may read.'
        throw new Problem('failed', `Cannot copy ${template}: ${messageOf(cause)}. ${remedy}`, {
          cause,
        })
      }
    },
  }
}

async function seedIfEmpty(template: string): Promise<void> {
  await mkdir(template, { recursive: true })
  if ((await readdir(template)).some((name) => !METADATA_FILES.has(name))) return
  await Promise.all(GUIDE_FILES.map((name) => writeFile(join(template, name), PHARO_GUIDE)))
  for (const file of SKILL_FILES) {
    await mkdir(dirname(join(template, file)), { recursive: true })
    await writeFile(join(template, file), FEATURE_SKILL)
  }
}
