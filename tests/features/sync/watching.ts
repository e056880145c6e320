import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { type ImageOptions, startImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { bodiesIn, classText } from './support.ts'

/** An image and a stack. Each `project` has a package and a class of its own, on both sides. */
export async function startWatching(options?: ImageOptions) {
  const image = await startImage(options)
  const settings = { watcherMessageThrottleSeconds: 0.2, exportApprovalWaitTimeoutSeconds: 900 }
  const stack = await startStack({ pharo: image, codingAgents: [scripted], settings })
  const client = await stack.client()
  // The path is published once our package has been loaded.
  await client.until(() => client.runners.value[0]?.image?.path)
  let count = 0

  async function project() {
    const [home, name] = [`Shop${++count}`, `Cart${count}`]
    const tonel = (bodies) => classText(name, bodies, 'Object', home)
    await image.load(home, { [`${name}.class.st`]: tonel({ a: '^ 0', b: '^ 0' }) })

    /** A topic past its first prompt. Without `dir` it gets a new folder, with the package in it. */
    async function open(title, fields = {}) {
      const { topic, dir, info } = await newTopic(client, title, { packages: [home], ...fields })
      if (!fields.dir) await topic.control('sync', { direction: 'export' })
      await runTurn(topic, 'hello')
      const file = join(dir, 'src', home, `${name}.class.st`)
      return {
        ...{ topic, dir, id: info.id },
        files: () => bodiesIn(readFileSync(file, 'utf8')),
        write: (bodies) => writeFileSync(file, tonel(bodies)),
        notices: () => textsOf(topic, 'system').join('\n'),
        status: () => client.query(info.runner, 'syncStatus', { topic: info.id }),
        asked: () => topic.items.value.filter(({ kind }) => kind === 'approval'),
        open: () => topic.head.value.approvals ?? [],
        question: async () => (await openApprovals(topic))[0],
        async answer(option) {
          const [{ id }] = await openApprovals(topic)
          await topic.answer(id, option).settled
          await expect
            .poll(() => topic.head.value.approvals.map((each) => each.id))
            .not.toContain(id)
        },
      }
    }

    const type = (selector, body) =>
      image.compile(name, `${selector}\n\t${body}`, { protocol: 'accessing' })
    return { home, name, tonel, type, open }
  }

  const stop = () => stack.stop().finally(() => image.stop())
  return { image, stack, client, project, stop }
}

export const pathsOf = ({ content }) => content.map(({ path }) => path)
