import type { RelayClient } from '../../../shared/client/relay-client.ts'

/** As pharo-agentic-browser names a topic's folder, and as we do: the title, then part of the id. */
const TOPIC_FOLDER = /^(.+)-[0-9a-f]{8}$/

/** The folders in a runner's root that were made for a topic, and that no topic here works in. */
export async function leftFolders(
  client: RelayClient,
  runner: string,
  root: string,
): Promise<{ title: string; dir: string }[]> {
  const { folders } = await client.query(runner, 'directories', { dir: root })
  const used = new Set(client.allTopics.peek().map(({ dir }) => dir))
  return folders.flatMap(({ name, path }) => {
    const title = TOPIC_FOLDER.exec(name)?.[1]?.replace(/-+/g, ' ').trim()
    return title === undefined || used.has(path) ? [] : [{ title: title || name, dir: path }]
  })
}
